export interface FoundAdapter {
  /** Dawn's calls hang once this is collected, so it is kept for as long as the device. */
  gpu: GPU;
  adapter: GPUAdapter;
}

export interface Description {
  name: string;
  /** Whether the adapter only emulates a GPU. */
  software: boolean;
}

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|basic render/i;
const NO_NAME = /^(\d*|0x[\da-f]+)$/i;

export function describeAdapter(info: GPUAdapterInfo): Description {
  const parts = [info.vendor, info.architecture, info.device, info.description];
  const software = info.isFallbackAdapter || SOFTWARE_NAMES.test(parts.join(" "));
  // Browsers give only the vendor and the architecture, and wgpu gives numbers for the vendor and the device.
  const names = [info.device.replace(/-+/g, " "), `${info.vendor} ${info.architecture}`, info.description];
  const name = names.map((text) => text.trim()).find((text) => !NO_NAME.test(text)) ?? "unnamed adapter";
  return { name: software ? `${name} (software)` : name, software };
}
