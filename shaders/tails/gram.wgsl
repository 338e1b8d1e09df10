// The Gram matrix of stored rows, a 4 × 4 tile to a thread. Constant: THREADS.

// Rows to a partial sum. One long sum would lose digits on a very tall matrix.
const RUN = 256u;

@group(0) @binding(1) var<storage> rows: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> tiles: array<mat4x4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let across = blocksIn(params.size);
  let instance = id.x / (across * across);
  let down = id.x / across % across;
  let right = id.x % across;
  if (instance >= params.instances || right < down) {
    return;
  }
  var sum = mat4x4f();
  for (var run = 0u; run < params.samples; run += RUN) {
    var part = mat4x4f();
    for (var row = run; row < min(params.samples, run + RUN); row++) {
      let at = (instance * params.samples + row) * across;
      let a = rows[at + down];
      let b = rows[at + right];
      part += mat4x4f(a.x * b, a.y * b, a.z * b, a.w * b);
    }
    sum += part;
  }
  sum *= 1.0 / f32(params.samples);
  tiles[id.x] = sum;
  tiles[(instance * across + right) * across + down] = transpose(sum);
}
