/** The line above the figures, which stays in view: what the run is doing, on what, and how fast. */
import type { BackendName, Progress, TaskResult } from "avgcase";
import { byId } from "../dom.js";
import { formatCount, formatDuration, formatRoughly } from "../format.js";
import { type Linked, taskOf } from "../job.js";
import { BACKENDS } from "../wording.js";

/** `auto` also takes the CPU for a short job, so that alone does not show that there is no GPU. */
let hasGpu = false;
navigator.gpu?.requestAdapter().then((adapter) => {
  hasGpu = adapter !== null && !adapter.info.isFallbackAdapter;
});

export type State = "running" | "done" | "error" | "asking" | "stopped";

const ACTIONS: Record<State, string> = {
  running: "Stop",
  done: "Run again",
  error: "Run again",
  asking: "Run it anyway",
  stopped: "Run again",
};
/** The time that is left is shown once it is measured over this long, and is more than this. */
const TELLING_SECONDS = 3;

export class Status {
  state: State = "running";
  private readonly root = byId("result");
  private readonly bar = byId<HTMLProgressElement>("progress");
  private job: Linked = { spec: {}, backend: "auto" };
  /** The first sign of progress. What came before it was preparation, and says nothing of the pace. */
  private first?: { time: number; share: number };

  start(job: Linked): void {
    this.job = job;
    this.first = undefined;
    this.forgetBackend();
    this.bar.value = 0;
    this.enter("running", this.task === "tune" ? "Tuning…" : "Preparing…");
  }

  advance({ done, total, backend, point }: Progress): void {
    const { index, count } = point ?? { index: 1, count: 1 };
    const [time, share] = [performance.now() / 1000, (index - 1 + done / total) / count];
    this.first ??= { time, share };
    this.bar.value = share;
    this.showBackend(backend);
    // A search cannot know how many rounds it will take.
    if (this.task === "tune") return;
    const spent = time - this.first.time;
    const left = (spent * (1 - share)) / (share - this.first.share);
    const rest =
      Math.min(spent, left) > TELLING_SECONDS && left < Infinity ? `, about ${formatDuration(left)} left` : "";
    const where = point ? `Point ${index} of ${count}: ` : "";
    byId("summary").textContent = `${where}${formatCount(done)} of ${this.count(total)}${rest}`;
  }

  finish({ run }: TaskResult): void {
    this.bar.value = 1;
    this.showBackend(run.backend, run.device);
    const time = `in ${formatRoughly(run.seconds)} s`;
    const rate = `${formatRoughly(run.instances / run.seconds)} a second`;
    const isSample = ["estimate", "regret", "spectrum"].includes(this.task);
    this.enter("done", isSample ? `${this.count(run.instances)} ${time}, ${rate}` : `Finished ${time}`);
  }

  fail(message: string): void {
    this.forgetBackend();
    this.enter("error", "", message);
  }

  ask(seconds: number): void {
    const what = this.task === "tune" ? "search" : "job";
    this.forgetBackend();
    this.enter("asking", `This is a large ${what}: it may take ${formatDuration(seconds)} on this machine's CPU.`);
  }

  /** @param shown The result that stays on the page. */
  stop(shown?: TaskResult): void {
    const otherwise = this.task === "tune" ? "The rule is as it was." : "There is no result yet.";
    this.enter("stopped", `Stopped. ${shown ? `The numbers are of ${this.count(shown.run.instances)}.` : otherwise}`);
  }

  private get task(): string {
    return taskOf(this.job.spec);
  }

  private enter(state: State, summary: string, error = ""): void {
    this.root.dataset.status = this.state = state;
    byId("summary").textContent = summary;
    byId("failure").textContent = error;
    byId("action").textContent = ACTIONS[state];
    // A screen reader hears how a run ends, and not each count on the way.
    const verdict = state === "done" ? ` ${byId("verdict").textContent}` : "";
    byId("announcement").textContent = state === "running" ? "" : summary + verdict;
  }

  private showBackend(backend: BackendName, device = ""): void {
    const isPlain = backend === "cpu" && ["solve", "spectrum", "certify"].includes(this.task);
    const isFallback = backend === "cpu" && this.job.backend === "auto" && !hasGpu;
    const name = isPlain ? "CPU, in f64" : `${BACKENDS[backend]}${isFallback ? " (no GPU)" : ""}`;
    this.root.dataset.backend = backend;
    Object.assign(byId("backend"), { textContent: name, title: device });
  }

  private forgetBackend(): void {
    delete this.root.dataset.backend;
    byId("backend").textContent = "";
  }

  private count(count: number): string {
    const noun = ["regret", "equilibrium"].includes(this.task) ? "run" : "instance";
    return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
  }
}
