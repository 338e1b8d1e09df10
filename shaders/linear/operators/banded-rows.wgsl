// The rows of G = B Bᵀ, from those of B that bands.wgsl sampled.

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

fn startOf(instance: u32, copy: u32, block: u32) -> vec4f {
  if (block > 0u) {
    return vec4f();
  }
  let b = bands[instance * blocksIn(params.size)];
  return select(vec4f(b[0].x, 0.0, 0.0, 0.0), vec4f(b[1].x, b[0].y, 0.0, 0.0), copy == 1u);
}
