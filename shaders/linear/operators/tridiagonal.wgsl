// A tridiagonal: a game's Hamiltonian, or the operator of least squares. Needs neighbours.wgsl and links.wgsl.

var<private> diagonals: array<vec4f, OWNED>;
var<private> couplings: array<vec4f, OWNED>;
var<private> couplingBefore: f32;

fn prepare(ids: ThreadIds, j: u32) -> vec4f {
  let block = ids.lane * OWNED + j;
  if (j == 0u && block > 0u) {
    couplingBefore = links(ids.instance, block - 1u)[COUPLING].w;
  }
  let here = links(ids.instance, block);
  diagonals[j] = here[DIAGONAL];
  couplings[j] = here[COUPLING];
  return here[START];
}

fn multiply(ids: ThreadIds, turn: u32) {
  for (var part = 0u; part < PARTS; part++) {
    var before = entriesBefore(ids, turn, part).w;
    let beyond = entriesAfter(ids, turn, part).x;
    var coupling = couplingBefore;
    for (var j = 0u; j < OWNED; j++) {
      let x = partOf(state.x[j], part);
      let after = select(beyond, partOf(state.x[min(j + 1u, OWNED - 1u)], part).x, j + 1u < OWNED);
      let lower = vec4f(coupling, couplings[j].xyz) * vec4f(before, x.xyz);
      products[j] = withPart(products[j], part, lower + diagonals[j] * x + couplings[j] * vec4f(x.yzw, after));
      before = x.w;
      coupling = couplings[j].w;
    }
  }
}
