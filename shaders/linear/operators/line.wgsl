// drawFromLine of src/math/linear/ensembles/eigenvalues.ts. The shape is (min, max − min, a, b). Constants: whether the law is
// EXPONENTIAL or BETA; otherwise it is uniform. Needs chi.wgsl.

fn eigenvalue(draws: Draws, k: u32) -> f32 {
  let words = randomWords(draws, SPECTRUM_STREAM, 0u, k);
  let shape = params.law.shape;
  var share = unitUniform(words.x);
  if (EXPONENTIAL) {
    return -accurateLog(share);
  }
  if (BETA) {
    let chis = chiPair(draws, k, 2.0 * shape.zw + 2.0);
    let logs = vec2f(accurateLog(share), accurateLog(unitUniform(words.y))) / shape.zw;
    // Past these bounds `exp` would leave f32, and the share is 0 or 1 to rounding.
    share = 1.0 / (1.0 + exp(clamp(2.0 * accurateLog(chis.y / chis.x) + logs.y - logs.x, -80.0, 80.0)));
  }
  return shape.x + shape.y * share;
}
