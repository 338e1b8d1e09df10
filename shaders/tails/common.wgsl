// What the kernels that plant share; src/math/linear/tails has their f64 originals. Constant: THREADS.
// Needs wide.wgsl and linear/common.wgsl.

const LN2 = 0.6931471805599453;
// Stands for an infinite logarithm, which WGSL may not carry.
const ENDLESS = 1e30;

// Indexed by cell, then instance. The last cell holds the weights.
@group(0) @binding(6) var<storage, read_write> values: array<Wide>;

fn weightAt(instance: u32) -> u32 {
  return arrayLength(&values) - params.instances + instance;
}

// What is not finite stays so, for the reducer to refuse.
fn writeWeight(instance: u32, logWeight: f32) {
  let octaves = clamp(logWeight / LN2, -0x1p24f, 0x1p24f);
  let weight = wide(select(0.0, exp2(fract(octaves)), logWeight > -ENDLESS / 2), i32(floor(octaves)));
  let bits = bitcast<u32>(logWeight);
  values[weightAt(instance)] = Wide(select(bits, weight.bits, isFiniteBits(bits)), weight.exponent);
}

fn choicesOf(instance: u32) -> vec3f {
  let words = randomWords(drawsAfter(params.first, instance), PLANTING_STREAM, 0u, 0u);
  return vec3f(unitUniform(words.x), unitUniform(words.y), unitUniform(words.z));
}

// A sum of exponentials, as (top, sum) for sum · exp(top).
fn plusExp(sum: vec2f, exponent: f32) -> vec2f {
  let top = max(sum.x, exponent);
  return vec2f(top, sum.y * faded(sum.x - top) + faded(exponent - top));
}

fn logOfSum(sum: vec2f) -> f32 {
  return sum.x + accurateLog(sum.y);
}

// Never subnormal.
fn faded(exponent: f32) -> f32 {
  return exp(max(exponent, -50.0));
}

fn total(block: vec4f) -> f32 {
  return dot(block, vec4f(1.0));
}
