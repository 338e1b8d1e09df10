/** The spectrum beside the curves, sampled in a worker of its own. */
import type { TaskResult } from "avgcase";
import { element } from "../dom.js";
import { formatCount, formatDuration } from "../format.js";
import { type Draft, draftOf, type Job, textOf } from "../job.js";
import { inPageWords } from "../wording.js";
import { Runner } from "../work/runner.js";
import type { Figure } from "./figure.js";

/** Eigenvalues cost the cube of the size, where the curves may cost nothing more at all. */
const MOST = { side: 256, entries: 2 ** 18 };
/** Above this side, so few instances make a smooth picture. */
const LARGE = { side: 128, instances: 4 };
const UNASKED_SECONDS = 30;
const SIDE_KEYS = ["rows", "cols", "samples", "features", "dim"];

/** Only a matrix of independent entries has the same law at a smaller size, and costs enough for that to matter. */
function affordable({ noise: _, ...problem }: Draft): { problem: Draft; instances?: number; caption: string } {
  const isRandom = ["bilinear", "least-squares", "iid"].includes(textOf(problem.kind)) && problem.samples !== "stream";
  if (!isRandom) return { problem, caption: "" };
  const keys = SIDE_KEYS.filter((key) => typeof problem[key] === "number");
  const given = keys.map((key) => Number(problem[key]));
  const [short, long] = [Math.min(...given), Math.max(...given)];
  const scale = problem.covariance ? 1 : Math.min(1, MOST.side / short, Math.sqrt(MOST.entries / (short * long)));
  const sides = given.map((side) => Math.max(1, Math.round(scale * side)));
  const shape = [sides[0], sides.at(-1) ?? 0].map(formatCount).join(" × ");
  return {
    problem: { ...problem, ...Object.fromEntries(keys.map((key, at) => [key, sides[at]])) },
    instances: scale * short > LARGE.side ? LARGE.instances : undefined,
    caption: scale < 1 ? `Eigenvalues are costly, so these are of smaller matrices of the same shape, ${shape}.` : "",
  };
}

const keyOf = ({ spec, upload }: Job): string =>
  textOf([{ ...draftOf(spec.problem), noise: 0 }, spec.seed, upload?.id]);

export class Spectrum {
  private readonly runner = new Runner();
  /** Of the job whose spectrum is on show or on its way. */
  private key?: string;
  private isWorking = false;

  constructor(private readonly figure: Figure) {}

  /** @param job Of `estimate` or `fit`. */
  follow(job: Job): void {
    if (keyOf(job) !== this.key) this.sample(job, UNASKED_SECONDS);
  }

  /** Another problem's spectrum must not stand beside this one's curves. */
  outdate(job: Job): void {
    if (keyOf(job) === this.key) return;
    this.halt();
    this.key = undefined;
    this.figure.fade();
  }

  halt(): void {
    this.runner.cancel();
    if (!this.isWorking) return;
    this.key = undefined;
    this.isWorking = false;
    this.figure.clear();
  }

  clear(): void {
    this.halt();
    this.key = undefined;
    this.figure.clear();
  }

  private sample(job: Job, seconds: number): void {
    const { caption, ...sampled } = affordable(draftOf(job.spec.problem));
    const spec = { task: "spectrum", ...sampled, seed: job.spec.seed };
    this.key = keyOf(job);
    this.isWorking = true;
    this.figure.wait("Working out the spectrum…");
    const show = (result: TaskResult): void => this.figure.show(result, {}, caption);
    this.runner.start(
      { type: "run", spec, backend: "auto", upload: job.upload, affordable: seconds },
      {
        update: (update) => update.type === "partial" && show(update.result),
        answer: (answer) => {
          this.isWorking = false;
          if (!("wouldTake" in answer)) return show(answer);
          const button = element(
            "button",
            { type: "button", onclick: () => this.sample(job, Infinity) },
            "Work it out",
          );
          this.figure.clear(`The spectrum may take ${formatDuration(answer.wouldTake)}. `, button);
        },
        failure: ({ reason }) => {
          this.isWorking = false;
          this.figure.clear(`No spectrum: ${inPageWords(reason)}.`);
        },
      },
    );
  }
}
