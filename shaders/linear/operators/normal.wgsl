// A normal matrix, sampled by the kernel that steps on it. A block of the vector meets two of its 2 × 2 blocks.
// Needs ellipse.wgsl or list.wgsl.

alias Eigenvalue = vec2f;

// Two eigenvalues a + ib, as (a, b, a, b).
alias Factors = vec4f;

fn prepare(ids: ThreadIds, j: u32) -> Prepared {
  let block = ids.lane * OWNED + j;
  let draws = drawsAfter(params.first, ids.instance);
  let eigenvalues = vec4f(eigenvalue(draws, 2u * block), eigenvalue(draws, 2u * block + 1u));
  let first = startBlock(ids.instance, 0u, block / 2u);
  let second = startBlock(ids.instance, 1u, block / 2u);
  return Prepared(eigenvalues, select(vec4f(first.xy, second.xy), vec4f(first.zw, second.zw), block % 2u == 1u).xzyw);
}

fn prepareLane(ids: ThreadIds) {}

fn publish(ids: ThreadIds, turn: u32) {}

fn multiply(ids: ThreadIds, turn: u32) {
  for (var j = 0u; j < OWNED; j++) { // unrolled
    let a = owned[place(j)].factors.xxzz;
    let b = owned[place(j)].factors.yyww;
    let x = owned[place(j)].x;
    let turned = vec4f(x.y, -x.x, x.w, -x.z);
    owned[place(j)].product = select(a * x + b * turned, (a * a + b * b) * x, HAMILTONIAN && !callsF);
  }
}
