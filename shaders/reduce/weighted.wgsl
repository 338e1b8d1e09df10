// The power sums of src/math/statistics/weighted.ts. A thread takes one cell of a STRIPE of instances. It adds in integers, so
// where a batch ends changes a sum by less than f64 rounding. Constants: THREADS, and the LIMB_BITS that a limb keeps
// of each term. Needs wide.wgsl.

struct Params {
  instances: u32,
  // The weights are in the cell after these.
  cells: u32,
  rareWeight: f32,
}

// Of y, y², y³ and the rare y, with y / 2^exponent below 2. The first limb counts in units of 2^(3 − LIMB_BITS).
struct Sums {
  limbs: array<vec4u, 3>,
  exponent: i32,
  notFinite: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> values: array<Wide>;
// Indexed by stripe, cell and quantity.
@group(0) @binding(2) var<storage, read_write> sums: array<Sums>;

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
fn addTerm(into: ptr<function, Sums>, mantissa: f32, exponent: i32, isRare: bool) {
  const LIMB = f32(1u << LIMB_BITS);
  let below = max(exponent - into.exponent, -100);
  let factors = vec3f(powerOfTwo(below), powerOfTwo(2 * below), powerOfTwo(3 * below));
  let powers = vec3f(mantissa, mantissa * mantissa, mantissa * mantissa * mantissa) * factors;
  let high = vec4f(powers, select(0.0, powers.x, isRare)) * (LIMB / 8.0);
  let middle = fract(high) * LIMB;
  into.limbs[0] += vec4u(vec4i(high));
  into.limbs[1] += vec4u(vec4i(middle));
  into.limbs[2] += vec4u(vec4i(fract(middle) * LIMB));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let cell = id.x % params.cells;
  let first = id.x / params.cells * STRIPE;
  let end = min(first + STRIPE, params.instances);
  if (first >= params.instances) {
    return;
  }
  var tops = vec3i(NO_TERMS);
  var isFinite = true;
  for (var instance = first; instance < end; instance++) {
    let terms = termsOf(cell, instance);
    tops = max(tops, terms.exponents);
    isFinite = isFinite && terms.isFinite;
  }
  var ofValue = Sums(array<vec4u, 3>(), tops.x, u32(!isFinite));
  var ofRoot = Sums(array<vec4u, 3>(), tops.y, 0u);
  var ofAboveOne = Sums(array<vec4u, 3>(), tops.z, 0u);
  for (var instance = first; instance < end; instance++) {
    let terms = termsOf(cell, instance);
    addTerm(&ofValue, terms.mantissas.x, terms.exponents.x, terms.isRare);
    addTerm(&ofRoot, terms.mantissas.y, terms.exponents.y, terms.isRare);
    addTerm(&ofAboveOne, terms.mantissas.z, terms.exponents.z, terms.isRare);
  }
  sums[3u * id.x] = ofValue;
  sums[3u * id.x + 1u] = ofRoot;
  sums[3u * id.x + 2u] = ofAboveOne;
}
