// The proposals of src/math/linear/tails/proposal.ts. Needs tails/common.wgsl.

struct Planting {
  // What the kernel makes of these is its own.
  numbers: vec4f,
  // Where each of two proposals begins among the rows, and where it ends.
  bounds: array<vec2f, 2>,
  rows: array<vec4f>,
}

@group(0) @binding(7) var<storage> planting: Planting;

fn propose(which: u32, chance: f32) -> f32 {
  let bounds = planting.bounds[which];
  let place = chance * (bounds.y - bounds.x);
  let at = u32(bounds.x) + u32(place);
  return planting.rows[at].x + fract(place) * (planting.rows[at + 1u].x - planting.rows[at].x);
}

// log(true density / proposed density).
fn logWeightAt(which: u32, x: f32) -> f32 {
  var low = u32(planting.bounds[which].x);
  var high = u32(planting.bounds[which].y);
  if (x < planting.rows[low].x || x > planting.rows[high].x) {
    return ENDLESS;
  }
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    let isBelow = x < planting.rows[middle].x;
    high = select(high, middle, isBelow);
    low = select(middle, low, isBelow);
  }
  let row = planting.rows[low];
  let across = (x - row.x) / (planting.rows[high].x - row.x);
  return row.y + across * (row.z + across * row.w);
}
