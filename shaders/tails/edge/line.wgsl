// For plant.wgsl: a law on the line. Needs linear/operators/line.wgsl.

fn coordinatesOf(draws: Draws, k: u32) -> vec2f {
  return vec2f(eigenvalue(draws, k), 0.0);
}

fn eigenvalueAt(coordinates: vec2f) -> f32 {
  return coordinates.x;
}
