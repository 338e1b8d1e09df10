// For operators with at most five bands, where a lane has consecutive blocks: defines `publish`, and gives the two
// entries on either side of a lane's own. Past the ends of the vector they are finite, and mean nothing.

var<workgroup> edges: array<array<array<vec4f, PARTS>, select(THREADS, 1, ONE_CLUSTER)>, 2>;

fn ownEdges(part: u32) -> vec4f {
  return vec4f(partOf(state.x[0], part).xy, partOf(state.x[OWNED - 1u], part).zw);
}

fn publish(ids: ThreadIds, turn: u32) {
  for (var part = 0u; !ONE_CLUSTER && part < PARTS; part++) {
    edges[turn][ids.thread][part] = ownEdges(part);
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
