/** The lower half of XᵀX, with an instance in each lane. */
import { add, mad, splat, V } from "./simd";

/** The bytes from one entry of a row to the next, since two rows take turns. */
export const ENTRY: usize = 2 * V;

/** Row i of the packed lower half, which is padded to whole blocks of four columns. */
export function gramRow(gram: usize, i: usize): usize {
  const block = i >> 2;
  return gram + 4 * V * (block + 1) * (2 * block + (i & 2)) + V * (i & 1);
}

function accumulate<T>(at: usize, sum: v128, kept: v128): void {
  v128.store(at, add<T>(sum, v128.and(v128.load(at), kept)));
}

/** In register tiles of 4 × 2. */
function addTiles<T>(gram: usize, panel: usize, blocks: usize, rows: usize, isFirst: bool): void {
  const blockBytes = V * 4 * rows;
  for (let block: usize = 0; block < blocks; block++) {
    const left = panel + block * blockBytes;
    for (let column: usize = 0; column < 4 * (block + 1); column += 2) {
      let s00 = splat(0);
      let s01 = s00;
      let s10 = s00;
      let s11 = s00;
      let s20 = s00;
      let s21 = s00;
      let s30 = s00;
      let s31 = s00;
      let a = left;
      let b = panel + (column >> 2) * blockBytes + V * (column & 3);
      do {
        const b0 = v128.load(b);
        const b1 = v128.load(b, 16);
        let entry = v128.load(a, 48);
        s30 = mad<T>(s30, entry, b0);
        s31 = mad<T>(s31, entry, b1);
        entry = v128.load(a, 32);
        s20 = mad<T>(s20, entry, b0);
        s21 = mad<T>(s21, entry, b1);
        entry = v128.load(a, 16);
        s10 = mad<T>(s10, entry, b0);
        s11 = mad<T>(s11, entry, b1);
        entry = v128.load(a);
        s00 = mad<T>(s00, entry, b0);
        s01 = mad<T>(s01, entry, b1);
        a += 4 * V;
        b += 4 * V;
      } while (a < left + blockBytes);
      const kept = i32x4.splat(isFirst ? 0 : -1);
      const upper = gramRow(gram, 4 * block) + ENTRY * column;
      const lower = upper + ENTRY * 4 * (block + 1);
      accumulate<T>(upper, s00, kept);
      accumulate<T>(upper + V, s10, kept);
      accumulate<T>(upper + ENTRY, s01, kept);
      accumulate<T>(upper + ENTRY + V, s11, kept);
      accumulate<T>(lower, s20, kept);
      accumulate<T>(lower + V, s30, kept);
      accumulate<T>(lower + ENTRY, s21, kept);
      accumulate<T>(lower + ENTRY + V, s31, kept);
    }
  }
}

/** Adds `rows` rows of X, laid out as [block of four columns][row][column]. */
export function addGram(gram: usize, panel: usize, blocks: usize, rows: usize, isFirst: bool, inF64: bool): void {
  if (inF64) addTiles<f64>(gram, panel, blocks, rows, isFirst);
  else addTiles<f32>(gram, panel, blocks, rows, isFirst);
}

/** Adds to the diagonal of a tridiagonal. */
export function addRidge(tridiagonal: usize, links: usize, ridge: f32): void {
  for (let at = tridiagonal; at < tridiagonal + 2 * V * links; at += 2 * V)
    v128.store(at, add(v128.load(at), splat(ridge)));
}
