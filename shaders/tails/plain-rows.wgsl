// The rows of a matrix in which nothing is planted, a row to a thread. Constant: THREADS.

@group(0) @binding(1) var<storage, read_write> rows: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x / params.samples;
  for (var block = 0u; instance < params.instances && block < blocksIn(params.size); block++) {
    rows[id.x * blocksIn(params.size) + block] = matrixBlock(instance, id.x % params.samples, block);
  }
}
