// Samples the banded B of src/math/linear/ensembles/reduced.ts, four rows to a thread. Constant: THREADS. Needs chi.wgsl.

// For each instance and block of rows, the entries in columns i − 2, i − 1 and i, before scaling.
// Least squares takes only the outer two: see operators/bidiagonal.wgsl.
@group(0) @binding(1) var<storage, read_write> bands: array<mat3x4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x / blocksIn(params.size);
  let block = id.x % blocksIn(params.size);
  if (instance >= params.instances) {
    return;
  }
  let draws = drawsAfter(params.first, instance);
  var diagonal = vec4f();
  var second = vec4f();
  for (var row = 4u * block; row < min(4u * block + 4u, params.size); row++) {
    let pair = chiPair(draws, row, vec2f(vec2u(params.samples, params.fullSize) - row));
    diagonal += pair.x * unitBlock(row, block);
    second += pair.y * unitBlock(row, block);
  }
  bands[id.x] = mat3x4f(second, randomBlock(draws, MATRIX_STREAM, 0u, block, params.size, GAUSSIAN), diagonal);
}
