/** Samples the matrices of `linear/ensembles/reduced.ts`. */
import { prepareChis, storeChi } from "./chi";
import { drawAcross, putInOrder, wordsSingle } from "./random";
import { mad, mul, splat, V } from "./simd";
import { GAUSSIAN, toVariates } from "./variates";

const MATRIX_STREAM = 0;
const CHI: usize = memory.data(32, 16);

/** Writes G = B Bᵀ and the start of four instances, as `BANDED` in `operators.ts` has them. */
export function drawBands(bands: usize, start: usize, size: i32, fullSize: f64, samples: f64, work: usize): void {
  drawAcross(work, MATRIX_STREAM, GAUSSIAN, 0, (size + 3) / 4);
  const attempts = work + V * (size + 3);
  prepareChis(attempts, size);
  const scale = splat(<f32>(1 / Math.sqrt(samples)));
  const startScale = splat(<f32>(1 / Math.sqrt(fullSize)));
  const other = start + V * (size + 2);
  const zero = splat(0);
  let firstAbove = zero;
  let diagonalAbove = zero;
  let diagonalTwoAbove = zero;
  for (let i = 0, row = bands; i < size; i++, row += 3 * V) {
    storeChi(CHI, attempts, i, 0, samples - i);
    storeChi(CHI + V, attempts, i, 1, fullSize - i);
    const normal = v128.load(work + V * i);
    const diagonal = mul(scale, v128.load(CHI));
    const first = i < 1 ? zero : mul(scale, normal);
    const second = i < 2 ? zero : mul(scale, v128.load(CHI, 16));
    if (i === 0) v128.store(other, mul(startScale, normal));
    if (i < 2) v128.store(i === 0 ? start : other + V, mul(startScale, v128.load(CHI, 16)));
    v128.store(row, mad(mad(mul(second, second), first, first), diagonal, diagonal));
    if (i >= 1) v128.store(row - 3 * V, mad(mul(second, firstAbove), first, diagonalAbove), 16);
    if (i >= 2) v128.store(row - 6 * V, mul(second, diagonalTwoAbove), 32);
    firstAbove = first;
    diagonalTwoAbove = diagonalAbove;
    diagonalAbove = diagonal;
  }
}

/** Writes G = B Bᵀ of four instances as a tridiagonal, and the first entry of their start. */
export function drawBidiagonal(
  tridiagonal: usize,
  start: usize,
  size: i32,
  fullSize: f64,
  samples: f64,
  work: usize,
): void {
  prepareChis(work, size);
  const scale = splat(<f32>(1 / Math.sqrt(samples)));
  let diagonalAbove = splat(0);
  for (let i = 0, link = tridiagonal; i < size; i++, link += 2 * V) {
    storeChi(CHI, work, i, 0, samples - i);
    storeChi(i === 0 ? start : CHI + V, work, i, 1, fullSize - i);
    const diagonal = mul(scale, v128.load(CHI));
    const first = i === 0 ? splat(0) : mul(scale, v128.load(CHI, 16));
    v128.store(link, mad(mul(first, first), diagonal, diagonal));
    if (i > 0) v128.store(link - V, mul(first, diagonalAbove));
    diagonalAbove = diagonal;
  }
}

/** Writes the entries of the first instance on and above the subdiagonal, laid out as in `dense.ts`. */
export function drawHessenberg(matrix: usize, size: i32, fullSize: f64, scale: f32, work: usize): void {
  const stride = (size + 3) / 4;
  for (let i = 0; i < size; i++) {
    const row = matrix + V * stride * i;
    const skipped = i / 4;
    const count = (stride - skipped + 3) / 4;
    wordsSingle(work, MATRIX_STREAM, i, skipped, count);
    toVariates(work, 4 * count, GAUSSIAN);
    putInOrder(work, count);
    for (let block = skipped; block < stride; block++) {
      const columns = i32x4.add(i32x4.splat(4 * block), i32x4(0, 1, 2, 3));
      const inside = v128.and(i32x4.ge_s(columns, i32x4.splat(i)), i32x4.lt_s(columns, i32x4.splat(size)));
      v128.store(row + V * block, v128.and(inside, mul(splat(scale), v128.load(work + V * (block - skipped)))));
    }
    store<f32>(row + 4 * i, load<f32>(row + 4 * i) + 1);
  }
  prepareChis(work, size);
  for (let i = 1; i < size; i++) {
    storeChi(CHI, work, i, 0, fullSize - i);
    store<f32>(matrix + V * stride * i + 4 * (i - 1), scale * load<f32>(CHI));
  }
}
