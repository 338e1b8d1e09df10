// The loop of a procedure that keeps vectors in storage and takes inner products. Needs kept.wgsl, and
// takeTurn(ids, turn). Teams share barriers, so every team makes the same sums, and masks those that it does not need.
// Constant: NOISE, from src/math/linear/krylov/exhaustion.ts.

alias Sum = vec2f;
// Below this a sum of squares has lost terms to underflow.
const NEGLIGIBLE = 1e-30;
// The error is held near 2^TARGET_OCTAVE in squared length, so that one move may grow or shrink it greatly.
const TARGET_OCTAVE = 20;

struct Scalars {
  initialDist2: f32,
  // The true error is the stored one times 2^lastExponent.
  lastExponent: i32,
  halted: i32,
  // Of an adaptive method.
  directions: u32,
  stalled: u32,
}

var<private> sumSlot: u32;

fn total(ids: ThreadIds, term: Sum) -> Sum {
  sumSlot ^= 1u;
  let offered = offerSum(ids.thread, sumSlot, term);
  teamBarrier();
  return takeSum(ids.thread, sumSlot, offered);
}

// Multiplies x. A sum must come between two of these.
fn apply(ids: ThreadIds) {
  publish(ids, 0u);
  teamBarrier();
  multiply(ids, 0u);
}

// Gives dist² and ‖F‖² at x, and leaves the direction that a method follows there in `product`.
fn evaluate(ids: ThreadIds) -> Sum {
  apply(ids);
  var term = Sum(0.0, strayResidual2);
  for (var j = 0u; j < OWNED; j++) { // unrolled
    term += measure(owned[place(j)].x, owned[place(j)].product);
    owned[place(j)].product = gradient(owned[place(j)].x, owned[place(j)].product);
  }
  return total(ids, term);
}

// How many times to halve a vector of this squared length.
fn excessOctaves(length2: f32) -> i32 {
  let bits = bitcast<u32>(length2);
  return select((i32(bits >> 23u) - 127 - TARGET_OCTAVE) / 2, 0, isZeroBits(bits));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, invocation: Invocation) {
  let ids = idsOf(group, invocation);
  resume(ids);
  for (var turn = params.begin; turn < params.end; turn++) {
    takeTurn(ids, turn);
  }
  suspend(ids);
}
