// A normal matrix, sampled straight into registers. A block of the vector meets two of its 2 × 2 blocks.
// Needs ellipse.wgsl or list.wgsl.

alias Eigenvalue = vec2f;

// Two eigenvalues a + ib, as (a, b, a, b).
var<private> eigenvalues: array<vec4f, OWNED>;

fn prepare(ids: ThreadIds, j: u32) -> vec4f {
  let block = ids.lane * OWNED + j;
  let draws = drawsAfter(params.first, ids.instance);
  eigenvalues[j] = vec4f(eigenvalue(draws, 2u * block), eigenvalue(draws, 2u * block + 1u));
  let first = startBlock(ids.instance, 0u, block / 2u);
  let second = startBlock(ids.instance, 1u, block / 2u);
  return select(vec4f(first.xy, second.xy), vec4f(first.zw, second.zw), block % 2u == 1u).xzyw;
}

fn publish(ids: ThreadIds, turn: u32) {}

fn multiply(ids: ThreadIds, turn: u32) {
  for (var j = 0u; j < OWNED; j++) {
    let a = eigenvalues[j].xxzz;
    let b = eigenvalues[j].yyww;
    let x = state.x[j];
    products[j] = select(a * x + b * vec4f(x.y, -x.x, x.w, -x.z), (a * a + b * b) * x, HAMILTONIAN && !callsF);
  }
}
