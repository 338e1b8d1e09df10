/** Stands in for the command line under the statistics tool: compiles the cases with these numbers, and runs nothing. */
import { findAdapter } from "../../src/backends/webgpu/adapter.node.js";
import { run } from "../../src/index.js";
import { CASES } from "./jobs.js";

const compiled = new Error("compiled");

/** Dawn hangs if `gpu` is collected before its device. */
async function openDevice(requiredFeatures: GPUFeatureName[]): Promise<{ gpu: GPU; device: GPUDevice }> {
  const { gpu, adapter } = await findAdapter({ software: false });
  const device = await adapter.requestDevice({ requiredFeatures });
  // A job has all its kernels by the time that it wants a buffer.
  device.createBuffer = (): never => {
    throw compiled;
  };
  return { gpu, device };
}

const opened = [await openDevice(["subgroups"]), await openDevice([])];
for (const index of process.argv[2].split(",").map(Number)) {
  console.error(`began ${index}`);
  for (const { device } of opened) {
    await run(CASES[index].spec, { backend: "webgpu", device }).catch((error: Error) => {
      if (error !== compiled) console.error(`failed ${index}: ${error.message}`);
    });
  }
}
console.error("began none");
process.exit();
