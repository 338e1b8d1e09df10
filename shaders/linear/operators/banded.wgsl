// A game's Hamiltonian as two copies of G, one after the other. Needs five-bands.wgsl, and `rowsOfG` and `startOf`
// from banded-rows.wgsl or ../players/stored.wgsl.

fn factorsOf(instance: u32, block: u32) -> Factors {
  let across = blocksIn(params.size);
  if (block >= 2u * across) {
    return Factors();
  }
  return rowsOfG(instance, block % across);
}

fn startBeside(instance: u32, block: u32) -> vec4f {
  let across = blocksIn(params.size);
  if (block >= 2u * across) {
    return vec4f();
  }
  return startOf(instance, block / across, block % across);
}
