/** The line above the figures: what the run is doing, on what, and how fast. */
import type { BackendName, Progress, TaskResult } from "avgcase";
import { byId } from "../dom.js";
import { formatCount, formatDuration, formatNumber } from "../format.js";
import { type Failure, type Job, taskOf } from "../job.js";

const BACKENDS: Record<BackendName, string> = { webgpu: "WebGPU", cpu: "CPU workers", reference: "f64 reference" };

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

export class Status {
  state: State = "running";
  private readonly root = byId("result");
  private readonly bar = byId<HTMLProgressElement>("progress");
  private job: Job = { spec: {}, backend: "auto" };
  private began = 0;
  /** The instances of a sweep's earlier points, and the latest count within the present one. */
  private counted = { earlier: 0, point: 0, done: 0 };

  start(job: Job): void {
    this.job = job;
    this.began = performance.now();
    this.counted = { earlier: 0, point: 0, done: 0 };
    this.forgetBackend();
    this.bar.value = 0;
    this.enter("running", "Starting…");
  }

  advance({ done, total, backend, point }: Progress): void {
    const { index, count } = point ?? { index: 1, count: 1 };
    const { earlier, point: before, done: last } = this.counted;
    this.counted = { earlier: index === before ? earlier : earlier + last, point: index, done };
    this.bar.value = (index - 1 + done / total) / count;
    this.showBackend(backend);
    const where = point ? `Point ${index} of ${count}: ` : "";
    const rate = this.rate(this.counted.earlier + done, (performance.now() - this.began) / 1000);
    byId("summary").textContent = `${where}${formatCount(done)} of ${this.count(total)}${rate}`;
  }

  finish({ run }: TaskResult): void {
    this.bar.value = 1;
    this.showBackend(run.backend, run.device);
    const time = `in ${formatNumber(run.seconds, 2)} s`;
    const work = `${this.count(run.instances)} ${time}${this.rate(run.instances, run.seconds)}`;
    this.enter("done", taskOf(this.job.spec) === "solve" ? `Finished ${time}` : work);
  }

  fail({ field, reason }: Failure): void {
    this.forgetBackend();
    this.enter("error", "", field ? `${field}: ${reason}` : reason);
  }

  ask(seconds: number): void {
    this.enter("asking", `This is a large job: it may take ${formatDuration(seconds)} on a small CPU.`);
  }

  stop(): void {
    this.enter("stopped", `Stopped. ${this.counted.done > 0 ? byId("summary").textContent : ""}`);
  }

  private enter(state: State, summary: string, error = ""): void {
    this.root.dataset.status = this.state = state;
    byId("summary").textContent = summary;
    byId("failure").textContent = error;
    byId("action").textContent = ACTIONS[state];
    // A screen reader hears how a run ends, and not each count on the way.
    byId("announcement").textContent = state === "running" ? "" : summary;
  }

  private showBackend(backend: BackendName, device = ""): void {
    const task = taskOf(this.job.spec);
    const isPlain = backend === "cpu" && (task === "solve" || task === "spectrum");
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
    const noun = ["regret", "equilibrium"].includes(String(taskOf(this.job.spec))) ? "run" : "instance";
    return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
  }

  private rate(count: number, seconds: number): string {
    const rate = count / seconds;
    return Number.isFinite(rate) ? `, ${rate < 10 ? formatNumber(rate, 2) : formatCount(rate)} a second` : "";
  }
}
