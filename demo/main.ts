/** Ties the address, the controls and the run together. The job is the page's only state. */
import type { TaskResult } from "avgcase";
import { jobIn } from "./address.js";
import { Attempt } from "./attempt.js";
import type { Editor } from "./controls/control.js";
import { Panel } from "./controls/panel.js";
import { byId } from "./dom.js";
import { RACE } from "./examples.js";
import { type Draft, type Failure, failureOf, filledIn, type Job, taskOf } from "./job.js";
import { offerJob } from "./output/exports.js";
import { Session } from "./session.js";
import { Trail } from "./trail.js";
import { Views } from "./views.js";

/** A run starts once the hand has rested for this long. */
const REST_MILLISECONDS = 150;
const FIRST: Job = { spec: RACE, backend: "auto", source: "link" };

let attempt = new Attempt(FIRST);
let filled: Draft = {};
let rest: number | undefined;
const [session, trail, views] = [new Session(), new Trail(), new Views()];

const running = (): Job => ({ ...attempt.job, spec: attempt.spec });

const editor: Editor = {
  attempt: () => attempt,
  filled: () => filled,
  jobOf: (task) => views.jobOf(task, attempt.job),
  change(job, gesture): void {
    trail.record(job, running(), gesture);
    show(job);
    rest = window.setTimeout(run, REST_MILLISECONDS);
  },
  refuse(message): void {
    interrupt();
    session.fail(message);
  },
  tune(spec, place, answer): void {
    interrupt();
    panel.clearErrors();
    const failure = ({ field, reason }: Failure): void => fail({ field: field?.replace(/^method\b/, place), reason });
    session.tune(attempt.job, spec, { answer, failure });
  },
};
const panel = new Panel(editor);

function show(job: Job): void {
  window.clearTimeout(rest);
  if (taskOf(job.spec) !== taskOf(attempt.job.spec)) filled = {};
  attempt = new Attempt(job);
  views.show(job, editor.change);
  panel.clearErrors();
  showAttempt();
  session.results.reserveColours(job.spec);
  session.expect(running());
}

function showAttempt(): void {
  panel.refresh();
  offerJob(running());
}

function run(): void {
  window.clearTimeout(rest);
  // The first view keeps its short address.
  if (location.hash) trail.showAddress(running());
  session.run(running(), {
    answer(result: TaskResult): void {
      filled = filledIn(result);
      panel.refresh();
    },
    failure(given): void {
      const failure = attempt.located(given);
      if (attempt.excuse(failure)) {
        showAttempt();
        run();
      } else fail(failure);
    },
  });
}

function interrupt(): void {
  window.clearTimeout(rest);
  if (session.status.state === "running") session.stop();
}

function fail(failure: Failure): void {
  session.fail(panel.showFailure(failure));
}

function openAddress(): void {
  filled = {};
  session.results.clear();
  try {
    show(trail.arrive() ?? { ...jobIn(location.hash), source: "link", upload: attempt.job.upload });
    run();
  } catch (error) {
    show(FIRST);
    session.results.clear();
    session.fail(`The spec in this link cannot be read: ${failureOf(error).reason}`);
  }
}

byId("action").onclick = (): void => {
  panel.clearErrors();
  if (session.status.state === "running") interrupt();
  else if (!session.consent()) run();
};
byId("bench").onclick = async (): Promise<void> => {
  // Other work would spoil the timing.
  interrupt();
  session.results.halt();
  (await import("./output/bench.js")).showBench();
};
window.onpopstate = openAddress;
openAddress();
