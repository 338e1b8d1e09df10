/** Runs the library off the page's thread, since planning, theory and spectra can each take seconds. */
import {
  asRule,
  bench,
  type EstimateSpec,
  type MethodSpec,
  type Options,
  run,
  type Spec,
  type TaskResult,
} from "avgcase";
import { failureOf, type Upload } from "../job.js";
import { describeFiles } from "./files.js";
import type { Answers, Reply, Request } from "./protocol.js";

const PARTIAL_MILLISECONDS = 250;
/** The wait after a partial result is at least this many times what it took to make. */
const PARTIAL_SPACING = 5;

let controller = new AbortController();
let latest: Upload | undefined;

const send = (reply: Reply): void => self.postMessage(reply);

self.onmessage = ({ data: request }: MessageEvent<Request>): void => {
  controller.abort();
  controller = new AbortController();
  answerTo(request, controller.signal)?.then(
    (answer) => send({ type: "answer", answer }),
    (error) => send({ type: "failure", failure: failureOf(error) }),
  );
};

function answerTo(request: Request, signal: AbortSignal): Promise<Answers[keyof Answers]> | undefined {
  switch (request.type) {
    case "run":
      return runJob(request, signal);
    case "rule": {
      const { problem, steps } = request.spec as EstimateSpec;
      return asRule(request.method as MethodSpec, { problem, steps }, { signal, files: filesOf(request.upload) });
    }
    case "read":
      return describeFiles(request.files);
    case "bench":
      return bench({ signal, onProgress: (progress) => send({ type: "progress", progress }) });
    case "cancel":
      return undefined;
  }
}

/** Each message brings copies. The library reads a `File` only once, so it gets the first ones again. */
function filesOf(upload?: Upload): File[] | undefined {
  if (upload?.id !== latest?.id) latest = upload;
  return latest?.files;
}

async function runJob(
  { spec, backend, upload, affordable }: Request & { type: "run" },
  signal: AbortSignal,
): Promise<Answers["run"]> {
  let [due, wouldTake, isOver] = [0, 0, false];
  function onForecast(seconds: number): void {
    if (seconds <= affordable) return;
    wouldTake = seconds;
    throw new Error("called off");
  }
  const onProgress: Options<TaskResult>["onProgress"] = async (progress, soFar) => {
    send({ type: "progress", progress });
    const began = performance.now();
    if (!soFar || began < due || (progress.done === progress.total && !progress.point)) return;
    due = Infinity;
    // If this fails then so will the run, which reports it.
    const result = await soFar().catch(() => undefined);
    if (!result || isOver) return;
    send({ type: "partial", result });
    due = performance.now() + Math.max(PARTIAL_MILLISECONDS, PARTIAL_SPACING * (performance.now() - began));
  };
  try {
    return await run(spec as Spec, { backend, signal, files: filesOf(upload), onForecast, onProgress });
  } catch (error) {
    if (wouldTake) return { wouldTake };
    throw error;
  } finally {
    isOver = true;
  }
}
