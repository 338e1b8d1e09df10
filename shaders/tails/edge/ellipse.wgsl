// For plant.wgsl: an ellipse, where the coordinates are the angle over π and, if it is filled, 1 − radius².

fn coordinatesOf(draws: Draws, k: u32) -> vec2f {
  var coordinates = vec2f();
  for (var axis = 0u; axis < AXES; axis++) { // unrolled
    coordinates[axis] = 0.5 + 0.5 * signedUniform(randomWords(draws, SPECTRUM_STREAM, axis, k / 4u)[k % 4u]);
  }
  return coordinates;
}

fn eigenvalueAt(coordinates: vec2f) -> vec2f {
  return vec2f(1.0, 0.0) + params.law.shape.xy * sqrt(1.0 - coordinates.y) * cosSin(2 * HALF_PI * coordinates.x);
}
