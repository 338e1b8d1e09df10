/** Runs the page's work: one piece at a time, and a large one only after asking. */
import type { TaskResult, TuneResult } from "avgcase";
import { type Draft, type Failure, type Job, textOf } from "./job.js";
import { Results } from "./output/results.js";
import { Status } from "./output/status.js";
import { Runner } from "./work/runner.js";

const UNASKED_SECONDS = 60;
/** The wait after drawing a partial result is this many times what it took, which leaves the page free for the user. */
const DRAWING_SPACING = 5;

interface Work {
  job: Job;
  /** The library has accepted it. */
  begin?(): void;
  partial?(result: TaskResult): void;
  answer(result: TaskResult): void;
  failure(failure: Failure): void;
}

const keyOf = ({ spec, backend, upload }: Job): string => textOf([spec, backend, upload?.id]);

export class Session {
  readonly status = new Status();
  readonly results = new Results();
  private readonly runner = new Runner();
  /** The work that waits for consent. */
  private asking?: Work;
  /** What the visitor has agreed to, and may run again unasked. */
  private agreed?: string;
  /** It may be later than the one on show. */
  private partial?: { result: TaskResult; job: Job };

  /** Cancels the work before. The job itself waits for `run`. */
  expect(job: Job): void {
    this.runner.cancel();
    this.asking = this.partial = undefined;
    this.status.start(job);
    this.results.outdate(job);
  }

  run(job: Job, observer: Pick<Work, "answer" | "failure">): void {
    let due = 0;
    this.expect(job);
    this.perform({
      job,
      begin: () => this.results.begin(job),
      partial: (result) => {
        this.partial = { result, job };
        const began = performance.now();
        if (began < due) return;
        this.results.show(result, job);
        due = performance.now() + DRAWING_SPACING * (performance.now() - began);
      },
      answer: (result) => {
        this.partial = undefined;
        this.results.show(result, job);
        observer.answer(result);
        this.status.finish(result);
      },
      failure: observer.failure,
    });
  }

  /** The race stays on show meanwhile. */
  tune(job: Job, spec: Draft, observer: { answer(result: TuneResult): void; failure: Work["failure"] }): void {
    const answer = (result: TaskResult): void => observer.answer(result as TuneResult);
    this.perform({ job: { ...job, spec }, answer, failure: observer.failure });
  }

  /** @returns Whether there was work that waited for it. */
  consent(): boolean {
    const { asking } = this;
    if (!asking) return false;
    this.agreed = keyOf(asking.job);
    this.perform(asking);
    return true;
  }

  stop(): void {
    this.status.stop(this.end());
  }

  fail(message: string): void {
    this.end();
    this.status.fail(message);
  }

  /** A run that ends early leaves its latest result on the page, with its warnings. */
  private end(): TaskResult | undefined {
    const { partial } = this;
    this.runner.cancel();
    this.asking = this.partial = undefined;
    if (partial) this.results.show(partial.result, partial.job, true);
    if (this.status.state === "running") this.results.halt();
    return partial?.result;
  }

  private perform(work: Work): void {
    const affordable = keyOf(work.job) === this.agreed ? Infinity : UNASKED_SECONDS;
    const { spec, backend, upload } = work.job;
    this.asking = undefined;
    this.status.start(work.job);
    this.runner.start(
      { type: "run", spec, backend, upload, affordable },
      {
        update: (update) => {
          work.begin?.();
          if (update.type === "progress") this.status.advance(update.progress);
          else work.partial?.(update.result);
        },
        answer: (answer) => {
          if ("wouldTake" in answer) {
            this.end();
            this.asking = work;
            this.status.ask(answer.wouldTake);
            return;
          }
          work.begin?.();
          work.answer(answer);
        },
        failure: work.failure,
      },
    );
  }
}
