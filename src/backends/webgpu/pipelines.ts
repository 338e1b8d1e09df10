import { messageOf } from "../../base/errors.js";
import { gpuError, lossOf, scoped } from "./errors.js";
import { waitFor } from "./waiting.js";

/** Numbers become WGSL's abstract integers, which fit any integer type. */
export type Constants = Record<string, number | boolean>;

/** From zero up to a name or a number. It ends at the next brace with its own indentation. */
const MARKED_LOOP = /^( *)for \(var (\w+) = 0u; \2 < (\w+); \2\+\+\) \{ \/\/ unrolled$(.*?)^\1\}/gms;

const caches = new WeakMap<GPUDevice, Map<string, Promise<GPUComputePipeline>>>();

/**
 * The pipeline for `main` in some WGSL sources. Constants go in as text, since an override cannot size most arrays.
 * @param label Names the kernel in a driver's errors and in profilers.
 */
export function pipelineOf(
  device: GPUDevice,
  label: string,
  sources: string[],
  constants: Constants = {},
): Promise<GPUComputePipeline> {
  const directives = device.features.has("subgroups") ? ["enable subgroups;"] : [];
  const declarations = Object.entries(constants).map(([name, value]) => `const ${name} = ${value};`);
  const code = [...directives, ...declarations, ...sources.map((source) => unroll(source, constants))].join("\n");
  const cache = caches.get(device) ?? new Map<string, Promise<GPUComputePipeline>>();
  caches.set(device, cache);
  let pipeline = cache.get(code);
  if (!pipeline) {
    pipeline = compile(device, label, code);
    cache.set(code, pipeline);
    pipeline.catch(() => cache.delete(code));
  }
  return pipeline;
}

/**
 * Writes out each loop that is marked `// unrolled`, if its bound is a number or one of the constants. A compiler may
 * not, and then keeps the loop's arrays in memory.
 */
function unroll(source: string, constants: Constants): string {
  return source.replace(MARKED_LOOP, (loop, _indent, counter: string, bound: string, body: string) => {
    const [length, inner] = [Number(constants[bound] ?? Number.parseInt(bound, 10)), unroll(body, constants)];
    if (Number.isNaN(length)) return loop.replace(body, () => inner);
    return Array.from({ length }, (_, turn) => `{ const ${counter} = ${turn}u;${inner}}`).join("\n");
  });
}

async function compile(device: GPUDevice, label: string, code: string): Promise<GPUComputePipeline> {
  try {
    const [module, failure] = scoped(device, () => device.createShaderModule({ label, code }));
    const reason = await failure;
    if (reason) throw new Error(reason);
    const compute = { module, entryPoint: "main" };
    return await waitFor(device, device.createComputePipelineAsync({ label, layout: "auto", compute }));
  } catch (error) {
    throw gpuError((await lossOf(device)) ?? messageOf(error), error);
  }
}
