/**
 * The moments of the mean eigenvalue law of G = XᵀX / samples, for a Gaussian X of `samples` rows and `size` ≤ samples
 * columns. The recurrences are those of Haagerup and Thorbjørnsen (2003) for complex entries, and of Cunden, Mezzadri,
 * Simm and Vivo (2016) for real ones; `docs/mathematics.md` has them.
 */

/** Moments 0 to `last`, times 2^bits. They are the dominant solution of their recurrence, so rounding stays small. */
export function wishartMoments(size: number, samples: number, last: number, bits: bigint): bigint[] {
  const [m, n, one] = [BigInt(size), BigInt(samples), 1n << bits];
  const gap = (n - m) ** 2n;
  // Both sequences are divided by m·n^k.
  const complex = [(one * (m - 1n)) / m, (one * (m - 1n) * (n - 1n)) / (m * n)];
  const real = [one, one, (one * (m + n + 1n)) / n];
  for (let index = 1; index < last; index++) {
    const k = BigInt(index);
    const sum = (2n * k + 1n) * (m + n - 2n) * n * complex[index] + (k - 1n) * (k * k - gap) * complex[index - 1];
    complex.push(sum / ((k + 2n) * n * n));
    if (index === 1) continue;
    const own = 2n * (m + n - 1n) * n * real[index] + (1n - gap + 4n * k * (k - 1n)) * real[index - 1];
    const coupled = 3n * n * ((m + n - k - 1n) * complex[index] - n * complex[index + 1]);
    real.push((own * (k - 1n) + coupled) / ((k - 1n) * n * n));
  }
  return real;
}
