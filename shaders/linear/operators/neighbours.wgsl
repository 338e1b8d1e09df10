// An operator with at most five bands, of which a lane has consecutive blocks. Needs Factors; `factorsOf` and
// `startBeside`, which load any block; and `bandsTimes`, whose entries past the ends of the vector are finite and mean
// nothing.

var<workgroup> edges: array<array<array<vec4f, PARTS>, select(THREADS, 1, ONE_CLUSTER)>, 2>;

// Of the block before this lane's.
var<private> factorsBefore: Factors;

fn prepare(ids: ThreadIds, j: u32) -> Prepared {
  let block = ids.lane * OWNED + j;
  return Prepared(factorsOf(ids.instance, block), startBeside(ids.instance, block));
}

fn prepareLane(ids: ThreadIds) {
  if (ids.lane > 0u) {
    factorsBefore = factorsOf(ids.instance, ids.lane * OWNED - 1u);
  }
}

fn ownEdges(part: u32) -> vec4f {
  return vec4f(partOf(owned[place(0u)].x, part).xy, partOf(owned[place(OWNED - 1u)].x, part).zw);
}

fn publish(ids: ThreadIds, turn: u32) {
  for (var part = 0u; part < PARTS; part++) { // unrolled
    if (!ONE_CLUSTER) {
      edges[turn][ids.thread][part] = ownEdges(part);
    }
  }
}

// In z and w.
fn entriesBefore(ids: ThreadIds, turn: u32, part: u32) -> vec4f {
  if (ONE_CLUSTER) {
    return select(vec4f(), fromLaneBefore(ownEdges(part)), ids.lane > 0u);
  }
  return edges[turn][ids.thread - u32(ids.lane > 0u)][part];
}

// In x and y.
fn entriesAfter(ids: ThreadIds, turn: u32, part: u32) -> vec4f {
  if (ONE_CLUSTER) {
    return select(vec4f(), fromLaneAfter(ownEdges(part)), ids.lane + 1u < LANES);
  }
  return edges[turn][ids.thread + u32(ids.lane + 1u < LANES)][part];
}

fn multiply(ids: ThreadIds, turn: u32) {
  var before = Block();
  var beyond = Block();
  for (var part = 0u; part < PARTS; part++) { // unrolled
    before = withPart(before, part, entriesBefore(ids, turn, part));
    beyond = withPart(beyond, part, entriesAfter(ids, turn, part));
  }
  var above = factorsBefore;
  for (var j = 0u; j < OWNED; j++) { // unrolled
    let x = owned[place(j)].x;
    let next = owned[place(min(j + 1u, OWNED - 1u))].x;
    let factors = owned[place(j)].factors;
    var product = Block();
    for (var part = 0u; part < PARTS; part++) { // unrolled
      let after = select(partOf(beyond, part), partOf(next, part), j + 1u < OWNED);
      product = withPart(product, part, bandsTimes(above, factors, partOf(before, part), partOf(x, part), after));
    }
    owned[place(j)].product = product;
    before = x;
    above = factors;
  }
}
