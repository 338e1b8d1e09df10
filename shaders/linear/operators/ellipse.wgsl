// drawFromCloud of src/math/linear/ensembles/eigenvalues.ts. The shape is (a, b). Constant: whether the ellipse is FILLED.

fn eigenvalue(draws: Draws, k: u32) -> vec2f {
  let words = randomWords(draws, SPECTRUM_STREAM, 0u, k);
  return vec2f(1.0, 0.0) + params.law.shape.xy * select(1.0, sqrt(unitUniform(words.x)), FILLED) * direction(words.y);
}
