/** Runs the library off the page's thread, since planning, theory and spectra can each take seconds. */
import { type Options, run, type Spec, type TaskResult } from "avgcase";
import { draftOf, failureOf, type Job } from "../job.js";
import { describeFiles, sourceOf } from "./files.js";
import type { Reply, Request } from "./protocol.js";

const PARTIAL_MILLISECONDS = 250;
/** The wait after a partial result is at least this many times what it took to make. */
const PARTIAL_SPACING = 5;

let controller = new AbortController();

const send = (reply: Reply): void => self.postMessage(reply);

self.onmessage = ({ data: request }: MessageEvent<Request>): void => {
  controller.abort();
  if (request.type === "cancel") return;
  controller = new AbortController();
  const work =
    request.type === "read" ? describeFiles(request.files) : runJob(request.job, request.files, controller.signal);
  work.then(
    (answer) => send({ type: "answer", answer }),
    (error) => send({ type: "failure", failure: failureOf(error) }),
  );
};

async function runJob({ spec, backend }: Job, files: File[], signal: AbortSignal): Promise<TaskResult> {
  const { matrices, warnings } = await sourceOf(draftOf(spec.problem), files);
  const given = matrices ? { ...spec, problem: { ...draftOf(spec.problem), files: undefined, matrices } } : spec;
  // A result names the files, as the command line's does, and need not carry their numbers.
  const named = (result: TaskResult): TaskResult =>
    ({
      ...result,
      ...(matrices && { spec: { ...result.spec, problem: spec.problem } }),
      warnings: [...result.warnings, ...warnings],
    }) as TaskResult;

  let due = 0;
  let isOver = false;
  const onProgress: Options<TaskResult>["onProgress"] = async (progress, soFar) => {
    send({ type: "progress", progress });
    const began = performance.now();
    if (!soFar || began < due || (progress.done === progress.total && !progress.point)) return;
    due = Infinity;
    // If this fails then so will the run, which reports it.
    const result = await soFar().catch(() => undefined);
    if (!result || isOver) return;
    send({ type: "partial", result: named(result) });
    due = performance.now() + Math.max(PARTIAL_MILLISECONDS, PARTIAL_SPACING * (performance.now() - began));
  };
  try {
    return named(await run(given as Spec, { backend, signal, onProgress }));
  } finally {
    isOver = true;
  }
}
