// The power sums of src/math/statistics/weighted.ts. A workgroup takes one cell of a part of the instances, TERMS to a
// thread. It adds in integers, so where a batch ends changes a sum by less than f64 rounding. Constants: THREADS, TERMS,
// NO_TERMS, and the LIMB_BITS that a limb keeps of each term. Needs wide.wgsl.

struct Params {
  instances: u32,
  // The weights are in the cell after these.
  cells: u32,
  rareWeight: f32,
  firstGroup: u32,
}

// A thread's sums of y, y², y³ and the rare y, with y / 2^exponent below 2. `high` counts in units of 2^(3 − LIMB_BITS).
struct Limbs {
  high: vec4u,
  middle: vec4u,
  low: vec4u,
}

// For each quantity: each word of Limbs as the sums of its low and its high 16 bits, and then the exponent.
const HALVES = 24u;
const WORDS = 3u * (HALVES + 1u);

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> values: array<Wide>;
// Indexed by part, then cell. After a cell's words comes whether a value was not finite.
@group(0) @binding(2) var<storage, read_write> sums: array<u32>;

var<workgroup> joined: array<atomic<u32>, WORDS + 1u>;

// A weight times the value, its root, and whether it is above 1. Each is a mantissa within [1, 2) and an exponent.
struct Terms {
  mantissas: vec3f,
  exponents: vec3i,
  isRare: bool,
  isFinite: bool,
}

fn mantissasOf(bits: vec3u) -> vec3f {
  return bitcast<vec3f>((bits & vec3u(0x7fffffu)) | vec3u(0x3f800000u));
}

fn octavesOf(bits: vec3u) -> vec3i {
  return vec3i(bits >> vec3u(23u)) - 127;
}

fn termsOf(cell: u32, instance: u32) -> Terms {
  let value = values[cell * params.instances + instance];
  let weight = values[params.cells * params.instances + instance];
  let mantissa = mantissasOf(vec3u(value.bits)).x;
  let octave = octavesOf(vec3u(value.bits)).x + value.exponent;
  let quantities = vec3f(mantissa, sqrt(mantissa * f32(1 + (octave & 1))), 1.0);
  let bits = bitcast<vec3u>(bitcast<f32>(weight.bits) * quantities);
  let isPositive = bitcast<i32>(value.bits) >= 0x800000 && !isZeroBits(weight.bits);
  let counts = vec3(isPositive) & vec3(true, true, octave >= i32(mantissa == 1.0));
  return Terms(
    select(vec3f(), mantissasOf(bits), counts),
    select(vec3i(NO_TERMS), octavesOf(bits) + weight.exponent + vec3i(octave, octave >> 1u, 0), counts),
    bitcast<f32>(weight.bits) * powerOfTwo(weight.exponent) < params.rareWeight,
    isFiniteBits(value.bits) && isFiniteBits(weight.bits),
  );
}

fn powerOfTwo(octaves: i32) -> f32 {
  return bitcast<f32>((clamp(octaves, -100, 100) + 127) << 23u);
}

// Every operation is exact but the powers of the mantissa, which are the same in any batch.
fn plusTerm(limbs: Limbs, mantissa: f32, octaves: i32, isRare: bool) -> Limbs {
  const LIMB = f32(1u << LIMB_BITS);
  let below = max(octaves, -100);
  let factors = vec3f(powerOfTwo(below), powerOfTwo(2 * below), powerOfTwo(3 * below));
  let powers = vec3f(mantissa, mantissa * mantissa, mantissa * mantissa * mantissa) * factors;
  let high = vec4f(powers, select(0.0, powers.x, isRare)) * (LIMB / 8.0);
  let middle = fract(high) * LIMB;
  let low = fract(middle) * LIMB;
  return Limbs(limbs.high + vec4u(vec4i(high)), limbs.middle + vec4u(vec4i(middle)), limbs.low + vec4u(vec4i(low)));
}

// An exponent is kept as its distance above NO_TERMS, since workgroup memory starts at zero.
fn offerExponent(quantity: u32, exponent: i32) {
  atomicMax(&joined[quantity * (HALVES + 1u) + HALVES], u32(exponent - NO_TERMS));
}

fn largestExponent(quantity: u32) -> i32 {
  return NO_TERMS + i32(atomicLoad(&joined[quantity * (HALVES + 1u) + HALVES]));
}

fn join(quantity: u32, limbs: Limbs) {
  for (var limb = 0u; limb < 3u; limb++) {
    var words = select(select(limbs.low, limbs.middle, limb == 1u), limbs.high, limb == 0u);
    for (var sum = 0u; sum < 4u; sum++) {
      let at = quantity * (HALVES + 1u) + 8u * limb + 2u * sum;
      atomicAdd(&joined[at], words.x & 0xffffu);
      atomicAdd(&joined[at + 1u], words.x >> 16u);
      words = words.yzwx;
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let group = params.firstGroup + id.x;
  let cell = group % params.cells;
  let first = group / params.cells * THREADS * TERMS;
  let end = min(first + THREADS * TERMS, params.instances);
  var tops = vec3i(NO_TERMS);
  for (var instance = first + thread; instance < end; instance += THREADS) {
    let terms = termsOf(cell, instance);
    tops = max(tops, terms.exponents);
    if (!terms.isFinite) {
      atomicStore(&joined[WORDS], 1u);
    }
  }
  offerExponent(0u, tops.x);
  offerExponent(1u, tops.y);
  offerExponent(2u, tops.z);
  workgroupBarrier();
  tops = vec3i(largestExponent(0u), largestExponent(1u), largestExponent(2u));

  var ofValue: Limbs;
  var ofRoot: Limbs;
  var ofAboveOne: Limbs;
  for (var instance = first + thread; instance < end; instance += THREADS) {
    let terms = termsOf(cell, instance);
    let octaves = terms.exponents - tops;
    ofValue = plusTerm(ofValue, terms.mantissas.x, octaves.x, terms.isRare);
    ofRoot = plusTerm(ofRoot, terms.mantissas.y, octaves.y, terms.isRare);
    ofAboveOne = plusTerm(ofAboveOne, terms.mantissas.z, octaves.z, terms.isRare);
  }
  if (first + thread < end) {
    join(0u, ofValue);
    join(1u, ofRoot);
    join(2u, ofAboveOne);
  }
  workgroupBarrier();
  for (var word = thread; word <= WORDS; word += THREADS) {
    sums[group * (WORDS + 1u) + word] = atomicLoad(&joined[word]);
  }
}
