// A thread takes one column of tiles. Needs reflection.wgsl.

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let across = blocksIn(params.size);
  let finished = (params.begin + 1u) / 4u;
  let instance = id.x / (across - finished);
  let right = finished + id.x % (across - finished);
  if (instance >= params.instances) {
    return;
  }
  let first = instance * across;
  let v = reflections[first + right].v;
  let q = reflections[first + right].q;
  var p = vec4f();
  for (var down = finished; down < across; down++) {
    let a = reflections[first + down].v;
    let b = reflections[first + down].q;
    let at = (first + down) * across + right;
    let tile = tiles[at] - mat4x4f(a.x * q + b.x * v, a.y * q + b.y * v, a.z * q + b.z * v, a.w * q + b.w * v);
    tiles[at] = tile;
    p += tile * reflections[first + down].u;
  }
  reflections[first + right].p = p;
}
