/** Finds an adapter through Dawn, the optional `webgpu` package. */
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { BackendError, messageOf } from "../../base/errors.js";
import type { FoundAdapter } from "./describe.js";

const CHROMIUM_SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";
/** SwiftShader compiles a store for each word of workgroup memory that it is asked to clear. Dawn's own way is a loop. */
const SWIFTSHADER_FLAGS = ["disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension"];
const DRIVER_VARIABLES = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_ADD_DRIVER_FILES"];
const GPU_DEVICE_FILES = /^(dri|nvidia|dxg|mali|kgsl)/;
/** How the loader words a C or C++ library that is too old, and what Dawn's Linux binaries are built against. */
const OLD_LIBRARY = /GLIBC(XX)?_[\d.]+' not found/;
const NEEDED_LIBRARY = "; it needs glibc 2.34 and GCC 12's libstdc++ or later, as in Debian 12 and Ubuntu 22.04";

/** With `software`, Chromium's SwiftShader is the last resort. The caller checks what kind of adapter it got. */
export async function findAdapter({ software }: { software: boolean }): Promise<FoundAdapter> {
  if (process.platform !== "linux") return (await askDawn()) ?? refuse("Dawn found no GPU");
  const variable = DRIVER_VARIABLES.find((name) => process.env[name]);
  if (variable) return (await askDawn()) ?? refuse(`Dawn found no adapter with ${variable}=${process.env[variable]}`);

  // Dawn prints warnings when it finds nothing, so it is asked only where it may succeed.
  const missing = missingOnLinux();
  const found = missing ? undefined : await askDawn();
  if (found) return found;
  const reason = missing ?? "Dawn can use none of the installed Vulkan drivers";
  if (!software) refuse(reason);
  if (existsSync(CHROMIUM_SWIFTSHADER)) {
    return (await askSwiftShader()) ?? refuse(`${reason}, and SwiftShader did not start (is libvulkan1 installed?)`);
  }
  const installedSoftware = missing && hasVulkanDriver() ? await askDawn() : undefined;
  return installedSoftware ?? refuse(`${reason}; for a software adapter, install Debian's chromium and libvulkan1`);
}

const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** Dawn asks for news on every turn of the event loop, which would keep a core busy. A millisecond's sleep slows the turns. */
export function whileWaiting(_devices: Set<GPUDevice>): void {
  Atomics.wait(neverSet, 0, 0, 1);
}

function refuse(reason: string): never {
  throw new BackendError(reason);
}

async function askDawn(flags: string[] = []): Promise<FoundAdapter | undefined> {
  const { create } = await import("webgpu").catch((error) => {
    const [cause] = messageOf(error).split("\n");
    refuse(`the optional package "webgpu" did not load: ${cause}${OLD_LIBRARY.test(cause) ? NEEDED_LIBRARY : ""}`);
  });
  const gpu = create(flags);
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  return adapter ? { gpu, adapter } : undefined;
}

async function askSwiftShader(): Promise<FoundAdapter | undefined> {
  // Mesa's layer for picking a GPU complains on standard error where there is no desktop.
  const settings = { VK_DRIVER_FILES: CHROMIUM_SWIFTSHADER, NODEVICE_SELECT: "1" };
  const added = Object.entries(settings).filter(([name]) => !process.env[name]);
  for (const [name, value] of added) process.env[name] = value;
  try {
    return await askDawn(SWIFTSHADER_FLAGS);
  } finally {
    for (const [name] of added) delete process.env[name];
  }
}

function missingOnLinux(): string | undefined {
  if (!namesIn("/dev").some((name) => GPU_DEVICE_FILES.test(name))) return "this machine shows no GPU in /dev";
  return hasVulkanDriver() ? undefined : "no Vulkan driver is installed";
}

/** Looks where the Vulkan loader does. */
function hasVulkanDriver(): boolean {
  const { XDG_CONFIG_HOME, XDG_CONFIG_DIRS, XDG_DATA_HOME, XDG_DATA_DIRS } = process.env;
  return [
    XDG_CONFIG_HOME || `${homedir()}/.config`,
    XDG_CONFIG_DIRS || "/etc/xdg",
    "/etc",
    XDG_DATA_HOME || `${homedir()}/.local/share`,
    XDG_DATA_DIRS || "/usr/local/share:/usr/share",
  ]
    .flatMap((folders) => folders.split(":"))
    .some((folder) => namesIn(`${folder}/vulkan/icd.d`).some((name) => name.endsWith(".json")));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
