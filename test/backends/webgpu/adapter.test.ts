import { expect, test } from "vitest";
import { describeAdapter } from "../../../src/backends/webgpu/describe.js";
import { avgcase } from "../../support/cli.js";

const moduleOf = (code) => `data:text/javascript,${encodeURIComponent(code)}`;

test("where Dawn cannot load on an old Linux, the CPU is the default, and the list says what Dawn needs", async () => {
  const words = "/lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.34' not found (required by dawn.node)";
  const oldLinux = moduleOf(`process.dlopen = () => { throw new Error(${JSON.stringify(words)}); };`);
  const env = { NODE_OPTIONS: `--import=${oldLinux}`, VK_DRIVER_FILES: "driver.json" };
  const [gpu, cpu] = JSON.parse((await avgcase("devices --json", { env })).stdout);
  expect(gpu.available).toBe(false);
  expect(gpu.detail).toMatch(/GLIBC_2.34' not found.*; it needs glibc 2.34/);
  expect(cpu.auto).toBe(true);
});

test.each([
  ["Dawn", { vendor: "nvidia", architecture: "ampere", device: "nvidia-geforce-rtx-3060" }, "nvidia geforce rtx 3060"],
  ["Chromium", { vendor: "apple", architecture: "metal-3" }, "apple metal-3"],
  ["Chromium with developer features", { vendor: "amd", architecture: "rdna-2", device: "0x73bf" }, "amd rdna-2"],
  ["Deno", { vendor: "65541", device: "0", description: "llvmpipe" }, "llvmpipe (software)"],
  ["Firefox", {}, "unnamed adapter"],
])("an adapter is named from what %s tells", (_, info, name) => {
  expect(describeAdapter({ vendor: "", architecture: "", device: "", description: "", ...info }).name).toBe(name);
});
