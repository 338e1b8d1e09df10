// The whole tridiagonal of a Gaussian Gram matrix whose first axis is stretched, a block to a thread.
// Needs chi.wgsl and spike.wgsl.

@group(0) @binding(1) var<storage, read_write> tridiagonals: array<mat3x4f>;

// A row of the bidiagonal factor: on the diagonal, and left of it.
fn factorRow(instance: u32, row: u32) -> vec2f {
  let degrees = select(vec2u(), vec2u(params.samples, params.size) - row, row < params.size);
  let pair = chiPair(drawsAfter(params.first, instance), row, vec2f(degrees));
  if (row == 0u) {
    return vec2f(pair.x * levelOf(instance).stretch, 0.0);
  }
  return pair;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let across = blocksIn(params.size);
  let instance = id.x / across;
  let block = id.x % across;
  if (instance >= params.instances) {
    return;
  }
  var diagonal = vec4f();
  var couplings = vec4f();
  var before = 0.0;
  for (var row = 4u * block; row <= 4u * block + 4u; row++) {
    let here = factorRow(instance, row);
    diagonal += dot(here, here) * unitBlock(row, block);
    couplings += before * here.y * unitBlock(row - 1u, block);
    before = here.x;
  }
  let samples = f32(params.samples);
  for (var copy = 0u; copy < COPIES; copy++) {
    let links = mat3x4f(diagonal / samples, couplings / samples, startBlock(instance, copy, block));
    tridiagonals[(instance * COPIES + copy) * across + block] = links;
  }
}
