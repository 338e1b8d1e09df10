// What the kernels that step on an operator share. A team has an instance, each lane with OWNED blocks of it in
// registers. The dispatch's y is the method, with STAGES rows to a step. Needs wide.wgsl, team.wgsl, and:
//
// a mode         Block, which holds PARTS vectors, with partOf, withPart, startState, gradient, measure, lengthSquared
// an operator    prepare(ids, j), which loads block j and gives its start
//                publish(ids, turn), before a barrier, and multiply(ids, turn), after it, which fills `products`
// a kernel       State, with the vector x that the operator multiplies, and a scalars of what `record` needs

const NEVER = -1;

// Where a thread works. The last workgroup may have threads that are not live: they only keep the barriers.
struct ThreadIds {
  instance: u32,
  method: u32,
  lane: u32,
  thread: u32,
  live: bool,
}

@group(0) @binding(4) var<storage> firstCells: array<u32>;
// Indexed by cell, then instance.
@group(0) @binding(6) var<storage, read_write> values: array<Wide>;

var<private> state: State;
var<private> products: array<Block, OWNED>;

fn idsOf(group: vec3u, invocation: Invocation) -> ThreadIds {
  let thread = threadOf(invocation);
  let instance = group.x * GROUP + thread / LANES;
  return ThreadIds(instance, group.y, thread % LANES, thread, instance < params.instances);
}

// value / initialDist2, in the scale of the last row. Rounding can leave a value just below zero.
fn relative(value: f32) -> Wide {
  let bits = bitcast<u32>(value);
  if (!isFiniteBits(bits)) {
    return Wide(bits, 0);
  }
  if (value <= 0.0 || isZeroBits(bits)) {
    return Wide();
  }
  let top = frexp(value);
  let bottom = frexp(state.scalars.initialDist2);
  // Division need not be exact, but a distance that has not changed must be 1.
  let ratio = select(top.fract / bottom.fract, 1.0, top.fract == bottom.fract);
  return wide(ratio, top.exp - bottom.exp + 2 * state.scalars.lastExponent);
}

fn writeCell(ids: ThreadIds, cell: u32, value: Wide) {
  // A team that was split has wrong sums, and the reducer refuses a NaN.
  let bits = select(0x7fc00000u, value.bits, clustersAreWhole);
  values[(firstCells[ids.method] + cell) * params.instances + ids.instance] = Wide(bits, value.exponent);
}

fn record(ids: ThreadIds, t: u32, sums: vec3f) {
  if (t == 0u) {
    state.scalars.initialDist2 = sums.x;
    state.scalars.halted = NEVER;
  }
  let dist2 = relative(sums.x);
  writeCell(ids, 2u * t, dist2);
  writeCell(ids, 2u * t + 1u, relative(sums.y));
  let octaves = clamp(dist2.exponent - params.toleranceExponent, -8, 8);
  if (state.scalars.halted == NEVER && ldexp(bitcast<f32>(dist2.bits), octaves) <= params.toleranceMantissa) {
    state.scalars.halted = i32(t);
  }
  if (t * STAGES == params.rows) {
    writeCell(ids, 2u * t + 2u, wide(f32(state.scalars.halted), 0));
  }
}
