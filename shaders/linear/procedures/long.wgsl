// A turn measures the error and takes it through a row of a long table. Every coefficient and every past move has an
// exponent of its own, since an old move may be far larger than the error, and its weight far smaller.
// Constant: ABSENT, the exponent of zero. Needs turns.wgsl.

// Row t has the weights of the t earlier moves, and then that of the gradient.
@group(0) @binding(3) var<storage> weights: array<Wide>;
// Indexed by move, instance and lane.
@group(0) @binding(8) var<storage, read_write> moveExponents: array<i32>;

var<private> change: Vector;

fn exponentAt(ids: ThreadIds, t: u32) -> u32 {
  return (t * params.instances + ids.instance) * LANES + ids.lane;
}

// The multiple of a vector with this exponent that goes into a sum with the exponent `top`.
fn factorOf(weight: Wide, exponent: i32, top: i32) -> f32 {
  return bitcast<f32>(weight.bits) * powerOfTwo(weight.exponent + exponent - top);
}

// Sets `change` to the move of row t, and gives its exponent.
fn combine(ids: ThreadIds, t: u32) -> i32 {
  let row = t * (t + 1u) / 2u;
  var top = weights[row + t].exponent + state.scalars.lastExponent;
  for (var old = 0u; ids.live && old < t; old++) {
    top = max(top, weights[row + old].exponent + moveExponents[exponentAt(ids, old)]);
  }
  let step = factorOf(weights[row + t], state.scalars.lastExponent, top);
  for (var j = 0u; j < OWNED; j++) {
    change[j] = step * products[j];
  }
  for (var old = 0u; ids.live && old < t; old++) {
    let momentum = factorOf(weights[row + old], moveExponents[exponentAt(ids, old)], top);
    for (var j = 0u; momentum != 0.0 && j < OWNED; j++) {
      change[j] += momentum * load(ids, 1u + old, j);
    }
  }
  return top;
}

// The exponent of a vector once its excess octaves are taken out.
fn rescaled(exponent: i32, length2: f32) -> i32 {
  return select(exponent + excessOctaves(length2), ABSENT, isZeroBits(bitcast<u32>(length2)));
}

fn takeTurn(ids: ThreadIds, t: u32) {
  recordStep(ids, t, evaluate(ids));
  if (t == params.rows) {
    return;
  }
  let moveExponent = combine(ids, t);
  let top = max(moveExponent, state.scalars.lastExponent);
  var term = Sum();
  for (var j = 0u; j < OWNED; j++) {
    state.x[j] = powerOfTwo(state.scalars.lastExponent - top) * state.x[j] + powerOfTwo(moveExponent - top) * change[j];
    term += Sum(lengthSquared(state.x[j]), lengthSquared(change[j]));
  }
  let lengths = total(ids, term);
  for (var j = 0u; j < OWNED; j++) {
    state.x[j] *= powerOfTwo(-excessOctaves(lengths.x));
    store(ids, 1u + t, j, powerOfTwo(-excessOctaves(lengths.y)) * change[j]);
  }
  state.scalars.lastExponent = rescaled(top, lengths.x);
  if (ids.live) {
    moveExponents[exponentAt(ids, t)] = rescaled(moveExponent, lengths.y);
  }
}
