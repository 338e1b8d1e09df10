/** The passes that a step of `solve` makes besides its products. */

/** target ← a·u + b·v + c·w */
export function sumOfThree(target: usize, a: f64, u: usize, b: f64, v: usize, c: f64, w: usize, length: usize): void {
  let at: usize = 0;
  for (; at + 8 < 8 * length; at += 16) {
    const two = f64x2.add(f64x2.mul(f64x2.splat(a), v128.load(u + at)), f64x2.mul(f64x2.splat(b), v128.load(v + at)));
    v128.store(target + at, f64x2.add(two, f64x2.mul(f64x2.splat(c), v128.load(w + at))));
  }
  if (length & 1) store<f64>(target + at, a * load<f64>(u + at) + b * load<f64>(v + at) + c * load<f64>(w + at));
}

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
