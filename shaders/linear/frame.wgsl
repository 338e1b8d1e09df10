// What the kernels that step on an operator share. A team has an instance, and each lane OWNED blocks of it, of which
// block j is `owned[place(j)]`. The dispatch's y is the method, with STAGES rows to a step. Needs wide.wgsl, team.wgsl, and:
//
// a share        registers.wgsl or storage.wgsl, which holds `owned`
// a mode         Block, which holds PARTS vectors, with partOf, withPart, startState, gradient, measure, lengthSquared
// an operator    Factors, its entries beside a block; prepare(ids, j), which loads block j; prepareLane(ids), for the rest;
//                publish(ids, turn), before a barrier, and multiply(ids, turn), after it, which takes x to `product`
// a kernel       Owned, with x, product, factors and its own vectors; and Scalars, with what `record` needs

const NEVER = -1;

// Where a thread works. The last workgroup may have threads that are not live: they only keep the barriers.
struct ThreadIds {
  instance: u32,
  method: u32,
  lane: u32,
  thread: u32,
  live: bool,
}

struct Prepared {
  factors: Factors,
  start: vec4f,
}

@group(0) @binding(5) var<storage, read_write> savedScalars: array<Scalars>;
// Indexed by cell, then instance.
@group(0) @binding(6) var<storage, read_write> values: array<Wide>;

var<private> scalars: Scalars;

fn idsOf(group: vec3u, invocation: Invocation) -> ThreadIds {
  let thread = threadOf(invocation);
  let instance = group.x * GROUP + thread / LANES;
  return ThreadIds(instance, group.y, thread % LANES, thread, instance < params.instances);
}

fn teamInDispatch(ids: ThreadIds) -> u32 {
  return ids.method * params.instances + ids.instance;
}

// In a buffer a lane's blocks lie LANES apart, so that neighbouring lanes touch neighbouring blocks.
fn firstStored(ids: ThreadIds) -> u32 {
  return teamInDispatch(ids) * OWNED * LANES + ids.lane;
}

// Loads the instance, with its start in x, or takes up where the last dispatch stopped.
fn resume(ids: ThreadIds) {
  openShare(ids);
  if (!ids.live) {
    return;
  }
  if (params.begin > 0u) {
    restoreShare(ids);
    scalars = savedScalars[teamInDispatch(ids) * LANES + ids.lane];
  } else {
    for (var j = 0u; j < OWNED; j++) {
      let prepared = prepare(ids, j);
      var block = Owned();
      block.x = startState(prepared.start);
      block.factors = prepared.factors;
      setOwned(j, block);
    }
  }
  prepareLane(ids);
}

fn suspend(ids: ThreadIds) {
  if (ids.live && params.end < params.turns) {
    saveShare(ids);
    savedScalars[teamInDispatch(ids) * LANES + ids.lane] = scalars;
  }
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
  let bottom = frexp(scalars.initialDist2);
  // Division need not be exact, but a distance that has not changed must be 1.
  let ratio = select(top.fract / bottom.fract, 1.0, top.fract == bottom.fract);
  return wide(ratio, top.exp - bottom.exp + 2 * scalars.lastExponent);
}

fn writeCell(ids: ThreadIds, cell: u32, value: Wide) {
  // A team that was split has wrong sums, and the reducer refuses a NaN.
  let bits = select(0x7fc00000u, value.bits, clustersAreWhole);
  let firstCell = params.firstCells[ids.method / 4u][ids.method % 4u];
  values[(firstCell + cell) * params.instances + ids.instance] = Wide(bits, value.exponent);
}

fn record(ids: ThreadIds, t: u32, sums: vec3f) {
  if (t == 0u) {
    scalars.initialDist2 = sums.x;
    scalars.halted = NEVER;
  }
  let dist2 = relative(sums.x);
  writeCell(ids, 2u * t, dist2);
  writeCell(ids, 2u * t + 1u, relative(sums.y));
  let octaves = clamp(dist2.exponent - params.toleranceExponent, -8, 8);
  if (scalars.halted == NEVER && ldexp(bitcast<f32>(dist2.bits), octaves) <= params.toleranceMantissa) {
    scalars.halted = i32(t);
  }
  if (t * STAGES == params.rows) {
    writeCell(ids, 2u * t + 2u, wide(f32(scalars.halted), 0));
  }
}
