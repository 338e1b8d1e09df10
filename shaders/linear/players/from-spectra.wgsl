// For roots.wgsl. Needs operators/spectra.wgsl.

fn rowsOfG(instance: u32, block: u32) -> mat3x4f {
  return mat3x4f(spectrumBlock(instance, block), vec4f(), vec4f());
}

fn startOf(instance: u32, copy: u32, block: u32) -> vec4f {
  return within(rankOf(instance), block, startBlock(instance, copy, block));
}
