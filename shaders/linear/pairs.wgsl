// Fills the cells of comparisons, as logRatio in src/math/statistics/wide.ts does. A thread has one pair of one instance.
// Constants: THREADS and OCTAVES. Needs wide.wgsl.

struct Params {
  instances: u32,
  firstCell: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> pairs: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> values: array<Wide>;

// A value of at least 2^−OCTAVES, with its fraction in [½, 1).
struct Split {
  fraction: f32,
  exponent: i32,
}

fn split(value: Wide) -> Split {
  let parts = frexp(bitcast<f32>(value.bits));
  if (isZeroBits(value.bits) || parts.exp + value.exponent <= -OCTAVES) {
    return Split(0.5, 1 - OCTAVES);
  }
  return Split(parts.fract, parts.exp + value.exponent);
}

// WGSL's log2 has an absolute error near 1, which could name the wrong winner. The series of atanh has a relative one.
fn logRatio(a: Split, b: Split) -> f32 {
  const ROOT_TWO = sqrt(2.0);
  let octave = i32(a.fraction > ROOT_TWO * b.fraction) - i32(b.fraction > ROOT_TWO * a.fraction);
  let near = ldexp(b.fraction, octave);
  let s = (a.fraction - near) / (a.fraction + near);
  let z = s * s;
  let series = 1.0 + z * (1.0 / 3.0 + z * (1.0 / 5.0 + z * (1.0 / 7.0 + z / 9.0)));
  return f32(a.exponent - b.exponent + octave) + 2.0 / log(2.0) * s * series;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pair = id.x / params.instances;
  if (pair < arrayLength(&pairs)) {
    let at = pairs[pair] * params.instances + id.x % params.instances;
    values[params.firstCell * params.instances + id.x] = wide(logRatio(split(values[at.x]), split(values[at.y])), 0);
  }
}
