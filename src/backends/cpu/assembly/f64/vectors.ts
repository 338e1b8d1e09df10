/** The pass that a step of `solve` makes besides its product. */

/** r ← r − b. Returns its norm. */
export function subtract(r: usize, b: usize, length: usize): f64 {
  let sum: f64 = 0;
  for (let at: usize = 0; at < 8 * length; at += 8) {
    const value = load<f64>(r + at) - load<f64>(b + at);
    store<f64>(r + at, value);
    sum += value * value;
  }
  return sqrt(sum);
}
