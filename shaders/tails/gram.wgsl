// The Gram matrix of stored rows, a 4 × 4 tile to a thread. A turn adds the sum over a RUN of rows, so the rounding does
// not depend on where a dispatch ends. Constant: THREADS.

@group(0) @binding(1) var<storage> rows: array<vec4f>;
// Zero at first.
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
  var sum = tiles[id.x];
  for (var run = params.begin * RUN; run < params.end * RUN; run += RUN) {
    var part = mat4x4f();
    for (var row = run; row < min(params.samples, run + RUN); row++) {
      let at = (instance * params.samples + row) * across;
      let a = rows[at + down];
      let b = rows[at + right];
      part += mat4x4f(a.x * b, a.y * b, a.z * b, a.w * b);
    }
    sum += part;
  }
  if (params.end * RUN < params.samples) {
    tiles[id.x] = sum;
    return;
  }
  sum *= 1.0 / f32(params.samples);
  tiles[id.x] = sum;
  tiles[(instance * across + right) * across + down] = transpose(sum);
}
