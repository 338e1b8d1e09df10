// Multiplies each player's start by √G, as timesRoot in src/math/linear/players.ts does. A thread takes one player of one
// instance, and a turn one term. Constants: THREADS, FIRST_PLAYER. Needs row.wgsl, `rowsOfG` and `startOf`.

@group(0) @binding(2) var<storage, read_write> rows: array<PlayerRow>;
// The shift and the weight.
@group(0) @binding(3) var<storage> terms: array<vec2f>;

// Gershgorin's bound on the eigenvalues.
fn largestRowSum(first: u32) -> f32 {
  var bound = 1e-20;
  var fromBefore = vec2f();
  for (var at = first; at < first + params.size; at++) {
    let row = abs(rows[at].entries);
    bound = max(bound, row.x + row.y + row.z + fromBefore.x);
    fromBefore = vec2f(row.y + fromBefore.y, row.z);
  }
  return bound;
}

// root += weight·(start − shift·(G + shift·I)⁻¹start), by G + shift·I = L D Lᵀ.
fn addTerm(first: u32, shift: f32, weight: f32) {
  // What earlier rows take from this row and the next: of the diagonal, and of the solution.
  var taken = vec2f();
  var takenNext = vec2f();
  var crossed = 0.0;
  for (var at = first; at < first + params.size; at++) {
    let row = rows[at].entries;
    let unscaled = vec3f(row.y - crossed, row.z, row.w - taken.y);
    let scaled = unscaled / max(shift, row.x + shift - taken.x);
    rows[at].solving = scaled;
    taken = takenNext + scaled.x * unscaled.xz;
    takenNext = scaled.y * unscaled.yz;
    crossed = scaled.x * unscaled.y;
  }
  var after = vec2f();
  for (var left = params.size; left > 0u; left--) {
    let at = first + left - 1u;
    after = vec2f(rows[at].solving.z - dot(rows[at].solving.xy, after), after.x);
    rows[at].root += weight * (rows[at].entries.w - shift * after.x);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x / 2u;
  if (instance >= params.instances) {
    return;
  }
  let first = playerRowAt(instance, id.x % 2u, 0u);
  for (var block = 0u; params.begin == 0u && block < blocksIn(params.size); block++) {
    let bands = transpose(rowsOfG(instance, block));
    let start = startOf(instance, (id.x + FIRST_PLAYER) % 2u, block);
    for (var i = 0u; i < 4u; i++) { // unrolled
      rows[first + 4u * block + i].entries = vec4f(bands[i], start[i]);
    }
  }
  let bound = largestRowSum(first);
  for (var turn = params.begin; turn < params.end; turn++) {
    addTerm(first, bound * terms[turn].x, sqrt(bound) * terms[turn].y);
  }
}
