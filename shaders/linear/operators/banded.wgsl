// A game's Hamiltonian as two copies of G, one after the other. Needs five-bands.wgsl, and `rowsOfG` and `startOf`
// from banded-rows.wgsl or ../players/stored.wgsl.

fn prepare(ids: ThreadIds, j: u32) -> vec4f {
  let across = blocksIn(params.size);
  let copy = (ids.lane * OWNED + j) / across;
  let block = (ids.lane * OWNED + j) % across;
  if (copy >= 2u) {
    return vec4f();
  }
  if (j == 0u && block > 0u) {
    upperBefore = rowsOfG(ids.instance, block - 1u);
  }
  upper[j] = rowsOfG(ids.instance, block);
  return startOf(ids.instance, copy, block);
}
