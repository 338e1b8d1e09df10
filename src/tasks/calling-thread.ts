/** What `solve` and `spectrum` share: they work in f64 on the calling thread, with no back end. */
import { REFERENCE_NAME } from "../backends/reference/index.js";
import { InputError } from "../base/errors.js";
import type { Options } from "../runtime/options.js";
import type { Source } from "../runtime/tally.js";

export function sourceInF64(task: string, { backend, signal }: Pick<Options, "backend" | "signal">): Source {
  if (backend === "webgpu") throw new InputError("backend", `${task} works in f64, which WebGPU lacks`);
  signal?.throwIfAborted();
  return { backend: backend === "reference" ? backend : "cpu", device: REFERENCE_NAME };
}
