// A game's Hamiltonian as two copies of G = B Bᵀ, one after the other, from the rows that bands.wgsl sampled.
// Needs five-bands.wgsl.

@group(0) @binding(1) var<storage> bands: array<mat3x4f>;

fn rowsOfB(instance: u32, block: u32) -> mat3x4f {
  if (block >= blocksIn(params.size)) {
    return mat3x4f();
  }
  let b = bands[instance * blocksIn(params.size) + block];
  // What lies left of the matrix is the start.
  let row = entriesOf(block);
  return mat3x4f(select(b[0], vec4f(), row < vec4u(2u)), select(b[1], vec4f(), row < vec4u(1u)), b[2]);
}

fn rowsOfG(instance: u32, block: u32) -> mat3x4f {
  let b = rowsOfB(instance, block);
  let next = rowsOfB(instance, block + 1u);
  let diagonal = b[0] * b[0] + b[1] * b[1] + b[2] * b[2];
  let first = b[1] * oneOn(b[0], next[0]) + b[2] * oneOn(b[1], next[1]);
  return mat3x4f(diagonal, first, b[2] * twoOn(b[0], next[0])) * (1.0 / f32(params.samples));
}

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
  if (block > 0u) {
    return vec4f();
  }
  let b = bands[ids.instance * across];
  return select(vec4f(b[0].x, 0.0, 0.0, 0.0), vec4f(b[1].x, b[0].y, 0.0, 0.0), copy == 1u);
}
