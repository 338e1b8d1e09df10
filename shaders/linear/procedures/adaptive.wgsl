// A turn measures the error and makes a move, as src/math/linear/krylov/adaptive.ts does. Constants: ENERGY, KEEPS_ALL, PERIOD,
// STALLED, LENGTHENED, and BLUR, which is 0 where there is no kernel to protect. Needs turns.wgsl.

// A smaller ⟨q, w⟩ has lost terms to underflow.
const FLAT = 0x1p-120;
// A new direction is scaled to 2 to this power, and for the residual then its image to the inverse of that.
const DIRECTION_OCTAVE = 12;

// While x and `products` hold a new direction p and its image q.
var<private> error: Vector;
var<private> residual: Vector;

fn pSlot(direction: u32) -> u32 {
  return 1u + 2u * direction;
}

fn qSlot(direction: u32) -> u32 {
  return 2u + 2u * direction;
}

// A block's part of ⟨v, w⟩ for a direction. Slots beyond the team's own directions hold anything.
fn alongKept(ids: ThreadIds, direction: u32, j: u32, v: Block) -> f32 {
  if (direction >= state.scalars.directions) {
    return 0.0;
  }
  return dot(v, load(ids, select(qSlot(direction), pSlot(direction), ENERGY), j));
}

// ⟨q, w⟩ of the new direction.
fn weight(ids: ThreadIds) -> f32 {
  var term = Sum();
  for (var j = 0u; j < OWNED; j++) {
    term.x += dot(products[j], select(products[j], state.x[j], ENERGY));
  }
  return total(ids, term).x;
}

// The power of two that brings the sum of the absolute values in `products` near 2^octave. Their squares could underflow.
fn levelling(ids: ThreadIds, octave: i32) -> f32 {
  var term = Sum();
  for (var j = 0u; j < OWNED; j++) {
    term.x += dot(abs(products[j]), vec4f(1.0));
  }
  let exponent = i32(bitcast<u32>(total(ids, term).x) >> 23u) - 127;
  return powerOfTwo(min(octave - exponent, 127));
}

// No team has more than `most` directions before this one.
fn addDirection(ids: ThreadIds, most: u32) {
  let count = state.scalars.directions;
  let followsLast = state.scalars.stalled == 1u && count > 0u;
  for (var j = 0u; j < OWNED; j++) {
    products[j] = residual[j];
    if (followsLast) {
      products[j] = load(ids, qSlot(count - 1u), j);
    }
  }
  // Unscaled, ⟨q, w⟩ would hold the third or fourth power of an eigenvalue, and could leave f32.
  var scale = levelling(ids, DIRECTION_OCTAVE);
  for (var j = 0u; j < OWNED; j++) {
    state.x[j] = scale * products[j];
  }
  apply(ids);
  scale = 1.0;
  if (!ENERGY) {
    scale = levelling(ids, -DIRECTION_OCTAVE);
  }
  // A fresh start needs the direction as it is now. Setting it aside saves all teams a third product.
  for (var j = 0u; j < OWNED; j++) {
    state.x[j] *= scale;
    products[j] *= scale;
    store(ids, pSlot(count), j, state.x[j]);
    store(ids, qSlot(count), j, products[j]);
  }
  let before = weight(ids);
  for (var old = 0u; old < most; old++) {
    var term = Sum();
    for (var j = 0u; j < OWNED; j++) {
      term.x += alongKept(ids, old, j, products[j]);
    }
    let overlap = total(ids, term).x;
    for (var j = 0u; old < count && j < OWNED; j++) {
      state.x[j] -= overlap * load(ids, pSlot(old), j);
      products[j] -= overlap * load(ids, qSlot(old), j);
    }
  }
  let after = weight(ids);

  let exhausted = after <= max(NOISE * NOISE * abs(before), FLAT);
  // Only the residual can start afresh, so a stalled method waits a move for it.
  if (exhausted && (followsLast || before <= FLAT)) {
    state.scalars.directions = 0u;
    return;
  }
  let place = select(0u, count, KEEPS_ALL && !exhausted);
  let factor = inverseSqrt(select(after, before, exhausted));
  for (var j = 0u; j < OWNED; j++) {
    if (exhausted) {
      state.x[j] = load(ids, pSlot(count), j);
      products[j] = load(ids, qSlot(count), j);
    }
    store(ids, pSlot(place), j, factor * state.x[j]);
    store(ids, qSlot(place), j, factor * products[j]);
  }
  state.scalars.directions = place + 1u;
}

// ‖e‖² and ‖r‖².
fn lengths(ids: ThreadIds) -> Sum {
  var term = Sum();
  for (var j = 0u; j < OWNED; j++) {
    term += Sum(lengthSquared(error[j]), lengthSquared(residual[j]));
  }
  return total(ids, term);
}

// Rounding gives a kernel small eigenvalues of either sign, and a move along a negative one blows the error up.
fn canGain(ids: ThreadIds, lengths2: Sum) -> bool {
  var term = Sum();
  for (var j = 0u; j < OWNED; j++) {
    term.x += dot(error[j], residual[j]);
  }
  let energy = total(ids, term).x;
  return lengths2.y > BLUR * BLUR * lengths2.x && (!ENERGY || energy > -BLUR * lengths2.x);
}

fn project(ids: ThreadIds, most: u32) {
  let before = lengths(ids);
  if (BLUR > 0.0 && !canGain(ids, before)) {
    state.scalars.directions = 0u;
  }
  state.x = error;
  var removed = 0.0;
  for (var old = 0u; old < most; old++) {
    var term = Sum();
    for (var j = 0u; j < OWNED; j++) {
      term.x += alongKept(ids, old, j, residual[j]);
    }
    let share = total(ids, term).x;
    for (var j = 0u; old < state.scalars.directions && j < OWNED; j++) {
      error[j] -= share * load(ids, pSlot(old), j);
      residual[j] -= share * load(ids, qSlot(old), j);
    }
    removed += share * share;
  }
  let left = lengths(ids);
  // The images are orthonormal, so the squared shares are what ‖r‖² lost.
  state.scalars.stalled = u32(!ENERGY && left.y > STALLED * (left.y + removed));
  // A move is also undone if it overflows, along a direction that f32 takes for a kernel's.
  if (!isFiniteBits(bitcast<u32>(left.x)) || (ENERGY && left.x > LENGTHENED * before.x)) {
    state.scalars.directions = 0u;
    return;
  }
  let octaves = excessOctaves(left.x);
  for (var j = 0u; j < OWNED; j++) {
    state.x[j] = powerOfTwo(-octaves) * error[j];
  }
  state.scalars.lastExponent += octaves;
}

fn takeTurn(ids: ThreadIds, moves: u32) {
  // From the first product on, the error has its usual length, so that a tiny eigenvalue leaves a residual.
  for (var j = 0u; moves == 0u && j < OWNED; j++) {
    state.x[j] *= powerOfTwo(TARGET_OCTAVE / 2);
  }
  let sums = evaluate(ids);
  for (var t = moves * PERIOD; t < (moves + 1u) * PERIOD; t++) {
    recordStep(ids, t, sums);
  }
  if (moves == params.rows / PERIOD) {
    return;
  }
  for (var j = 0u; j < OWNED; j++) {
    error[j] = state.x[j];
    residual[j] = products[j];
  }
  addDirection(ids, select(1u, moves, KEEPS_ALL));
  project(ids, select(1u, moves + 1u, KEEPS_ALL));
}
