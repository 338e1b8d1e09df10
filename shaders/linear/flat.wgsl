// Least squares has one last block, whose first entry stands for the flat dimensions. See Ridge in
// src/math/linear/ensembles/ensemble.ts. Needs chi.wgsl.

const FLAT_INDEX = 0x7fffffffu;

// Zero where there are no such dimensions.
fn flatStart(instance: u32) -> vec4f {
  return vec4f(chiPair(drawsAfter(params.first, instance), FLAT_INDEX, vec2f(f32(params.law.flat), 0.0)).x, vec3f());
}
