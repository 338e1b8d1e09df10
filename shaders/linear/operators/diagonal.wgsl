// A diagonal matrix, in registers: a symmetric operator, or a game's Hamiltonian. Needs `spectrumBlock`, which gives
// four eigenvalues, and `rankOf`.

var<private> factors: array<vec4f, OWNED>;

fn prepare(ids: ThreadIds, j: u32) -> vec4f {
  let across = blocksIn(params.size);
  let copy = (j * LANES + ids.lane) / across;
  let block = (j * LANES + ids.lane) % across;
  if (copy >= COPIES) {
    return vec4f();
  }
  let values = spectrumBlock(ids.instance, block);
  factors[j] = select(values, values * values, HAMILTONIAN && COPIES == 1);
  return within(rankOf(ids.instance), block, startBlock(ids.instance, copy, block));
}

fn publish(ids: ThreadIds, turn: u32) {}

fn multiply(ids: ThreadIds, turn: u32) {
  for (var part = 0u; part < PARTS; part++) {
    for (var j = 0u; j < OWNED; j++) {
      products[j] = withPart(products[j], part, factors[j] * partOf(state.x[j], part));
    }
  }
}
