import { findAdapter } from "../../src/backends/webgpu/adapter.node.js";
import { destroyDevice } from "../../src/backends/webgpu/device.js";

/** Dawn hangs if these are collected before their devices. */
const opened = [];

/** A real device of the caller's own, whose compiler first passes each shader through `rewrite`. */
export async function ownDevice(rewrite = (code: string) => code) {
  const { gpu, adapter } = await findAdapter({ software: true });
  const device = await adapter.requestDevice();
  opened.push({ gpu, device });
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = ({ label, code }) => create({ label, code: rewrite(code) });
  return device;
}

export function destroyOwnDevices() {
  for (const one of opened.splice(0)) destroyDevice(one);
}
