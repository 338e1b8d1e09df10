// A thread takes one instance, and writes link `begin` of its tridiagonal. The start vectors turn with the matrix.
// Constant: how many STARTS are not zero. Needs reflection.wgsl.

// A column with less than this squared length is rounding noise, and too small to divide by.
const NEGLIGIBLE = 1e-30;

@group(0) @binding(1) var<storage, read_write> tridiagonals: array<mat3x4f>;

// Turns the last u and p into v and q.
fn finishLast(first: u32, leading: u32) {
  let end = first + blocksIn(params.size);
  var overlap = 0.0;
  for (var at = first + leading; at < end; at++) {
    overlap += dot(reflections[at].u, reflections[at].p);
  }
  for (var at = first + leading; at < end; at++) {
    reflections[at].v = reflections[at].u;
    reflections[at].q = reflections[at].p - 0.5 * overlap * reflections[at].u;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x;
  if (instance >= params.instances) {
    return;
  }
  let k = params.begin;
  let across = blocksIn(params.size);
  let first = instance * across;
  let leading = k / 4u;
  finishLast(first, leading);

  let v = reflections[first + leading].v[k % 4u];
  let q = reflections[first + leading].q[k % 4u];
  // The diagonal entry, the one after it, and the squared length of all after it.
  var found = vec3f();
  for (var block = leading; block < across; block++) {
    let stored = tiles[(first + leading) * across + block][k % 4u];
    let row = stored - v * reflections[first + block].q - q * reflections[first + block].v;
    let after = select(vec4f(), row, entriesOf(block) > vec4u(k));
    reflections[first + block].u = after;
    found += vec3f(dot(row, unitBlock(k, block)), dot(row, unitBlock(k + 1u, block)), dot(after, after));
  }
  var coupling = 0.0;
  var scale = 0.0;
  if (found.z > NEGLIGIBLE) {
    coupling = select(-1.0, 1.0, found.y < 0.0) * sqrt(found.z);
    scale = inverseSqrt(found.z - coupling * found.y);
  }
  for (var block = leading; block < across; block++) {
    reflections[first + block].u = scale * (reflections[first + block].u - coupling * unitBlock(k + 1u, block));
  }

  for (var copy = 0u; copy < STARTS; copy++) {
    let tridiagonal = (instance * COPIES + copy) * across;
    tridiagonals[tridiagonal + leading][DIAGONAL][k % 4u] = found.x;
    tridiagonals[tridiagonal + leading][COUPLING][k % 4u] = coupling;
    var overlap = 0.0;
    for (var block = leading; block < across; block++) {
      if (k == 0u) {
        tridiagonals[tridiagonal + block][START] = startBlock(instance, copy, block);
      }
      overlap += dot(tridiagonals[tridiagonal + block][START], reflections[first + block].u);
    }
    for (var block = leading; block < across; block++) {
      tridiagonals[tridiagonal + block][START] -= overlap * reflections[first + block].u;
    }
  }
}
