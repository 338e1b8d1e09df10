// A diagonal matrix: a symmetric operator, or a game's Hamiltonian. Needs `spectrumBlock`, which gives
// four eigenvalues, and `rankOf`.

alias Factors = vec4f;

fn prepare(ids: ThreadIds, j: u32) -> Prepared {
  let across = blocksIn(params.size);
  let copy = (j * LANES + ids.lane) / across;
  let block = (j * LANES + ids.lane) % across;
  if (copy >= COPIES) {
    return Prepared();
  }
  let values = spectrumBlock(ids.instance, block);
  let factors = select(values, values * values, HAMILTONIAN && COPIES == 1);
  return Prepared(factors, within(rankOf(ids.instance), block, startBlock(ids.instance, copy, block)));
}

fn prepareLane(ids: ThreadIds) {}

fn publish(ids: ThreadIds, turn: u32) {}

fn multiply(ids: ThreadIds, turn: u32) {
  for (var j = 0u; j < OWNED; j++) { // unrolled
    var product = owned[place(j)].x;
    for (var part = 0u; part < PARTS; part++) { // unrolled
      product = withPart(product, part, owned[place(j)].factors * partOf(product, part));
    }
    owned[place(j)].product = product;
  }
}
