// The χ variates of src/math/random/chi.ts. Needs random.wgsl.

// 3·log(1 + y) − 3y + 3y²/2 − y³, by its series where the closed form would cancel.
fn logRemainder(y: f32) -> f32 {
  if (abs(y) >= 0.25) {
    return 3.0 * accurateLog(1.0 + y) - y * (3.0 - y * (1.5 - y));
  }
  var sum = 0.0;
  for (var power = 16; power >= 4; power--) {
    sum = 3.0 / f32(power) - y * sum;
  }
  return -(y * y) * (y * y) * sum;
}

// Both slots of an index. A slot with no degrees of freedom is zero.
fn chiPair(draws: Draws, index: u32, degrees: vec2f) -> vec2f {
  var pair = vec2f();
  var pending = degrees > vec2f();
  for (var attempt = 0u; any(pending); attempt++) {
    let words = randomWords(draws, CHI_STREAM, attempt, index);
    let normals = normalPair(words.xy);
    let d = max(degrees, vec2f(1.0)) / 2.0 - 1.0 / 3;
    let y = normals / sqrt(9.0 * d);
    let inside = y > vec2f(-1.0);
    let kept = select(vec2f(), y, inside);
    let logs = vec2f(accurateLog(unitUniform(words.z)), accurateLog(unitUniform(words.w)));
    let accepted = inside & (logs < d * vec2f(logRemainder(kept.x), logRemainder(kept.y)));
    let single = degrees == vec2f(1.0);
    pair = select(pair, select((1.0 + kept) * sqrt(2.0 * d * (1.0 + kept)), abs(normals), single), pending);
    pending &= !(accepted | single);
  }
  return pair;
}
