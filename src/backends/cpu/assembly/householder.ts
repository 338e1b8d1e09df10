/**
 * Householder's reduction of a Gram matrix to tridiagonal form, from the last row up, with an instance in each lane of T.
 * A reflection I − τuuᵀ changes G by −uqᵀ − quᵀ. That change is put off until the pass that multiplies G by the next u,
 * so G is read and written once a row.
 */
import { gramRow } from "./gram";
import { add, mad, mul, splat, sub, V } from "./simd";

/** `work` has a record for each column: the pending u and q, the next u, G times the next u, and both starts. */
const RECORD: usize = 96;
const Q: usize = 16;
const NEXT: usize = 32;
const PRODUCT: usize = 48;
const FIRST: usize = 64;
const SECOND: usize = 80;

function updated<T>(entry: v128, u: v128, q: v128, uOther: v128, qOther: v128): v128 {
  return sub<T>(entry, mad<T>(mul<T>(u, qOther), q, uOther));
}

/** Rows j and j + 1 together, which halves the traffic to `work`. */
function sweepPair<T>(row0: usize, row1: usize, work: usize, own: usize): void {
  const u0 = v128.load(own);
  const q0 = v128.load(own, Q);
  const next0 = v128.load(own, NEXT);
  const u1 = v128.load(own + RECORD);
  const q1 = v128.load(own + RECORD, Q);
  const next1 = v128.load(own + RECORD, NEXT);
  let sum0 = splat(0);
  let sum1 = sum0;
  let at0 = row0;
  let at1 = row1;
  for (let record = work; record < own; record += RECORD) {
    const u = v128.load(record);
    const q = v128.load(record, Q);
    const a0 = updated<T>(v128.load(at0), u0, q0, u, q);
    v128.store(at0, a0);
    const a1 = updated<T>(v128.load(at1), u1, q1, u, q);
    v128.store(at1, a1);
    const next = v128.load(record, NEXT);
    sum0 = mad<T>(sum0, a0, next);
    sum1 = mad<T>(sum1, a1, next);
    v128.store(record, mad<T>(mad<T>(v128.load(record, PRODUCT), a0, next0), a1, next1), PRODUCT);
    at0 += V;
    at1 += V;
  }
  const a00 = updated<T>(v128.load(at0), u0, q0, u0, q0);
  const a10 = updated<T>(v128.load(at1), u1, q1, u0, q0);
  const a11 = updated<T>(v128.load(at1, 16), u1, q1, u1, q1);
  v128.store(at0, a00);
  v128.store(at1, a10);
  v128.store(at1, a11, 16);
  v128.store(own, mad<T>(mad<T>(sum0, a00, next0), a10, next1), PRODUCT);
  v128.store(own + RECORD, mad<T>(mad<T>(sum1, a10, next0), a11, next1), PRODUCT);
}

/**
 * Finishes the reflection whose u is next: makes it pending and applies it to both start vectors. The same pass brings
 * row i up to date, as the next u. Returns the sum of that row's squares, without the diagonal.
 */
function advance<T>(row: usize, i: usize, tau: v128, work: usize): v128 {
  const own = work + RECORD * i;
  let quadratic = splat(0);
  let alongFirst = quadratic;
  let alongSecond = quadratic;
  for (let record = work; record <= own; record += RECORD) {
    const u = v128.load(record, NEXT);
    quadratic = mad<T>(quadratic, u, v128.load(record, PRODUCT));
    alongFirst = mad<T>(alongFirst, u, v128.load(record, FIRST));
    alongSecond = mad<T>(alongSecond, u, v128.load(record, SECOND));
  }
  const half = mul<T>(mul<T>(quadratic, tau), v128.splat<T>(0.5));
  alongFirst = mul<T>(alongFirst, tau);
  alongSecond = mul<T>(alongSecond, tau);
  const uOwn = v128.load(own, NEXT);
  const qOwn = mul<T>(tau, sub<T>(v128.load(own, PRODUCT), mul<T>(half, uOwn)));
  let squares = splat(0);
  let entry = squares;
  for (let record = work, at = row; record <= own; record += RECORD, at += V) {
    squares = mad<T>(squares, entry, entry);
    const u = v128.load(record, NEXT);
    const q = mul<T>(tau, sub<T>(v128.load(record, PRODUCT), mul<T>(half, u)));
    entry = updated<T>(v128.load(at), uOwn, qOwn, u, q);
    v128.store(record, u);
    v128.store(record, q, Q);
    v128.store(record, entry, NEXT);
    v128.store(record, sub<T>(v128.load(record, FIRST), mul<T>(alongFirst, u)), FIRST);
    v128.store(record, sub<T>(v128.load(record, SECOND), mul<T>(alongSecond, u)), SECOND);
  }
  return squares;
}

function reduce<T>(gram: usize, size: usize, scale: T, tridiagonal: usize, starts: usize, work: usize): void {
  const second = starts + V * size;
  memory.fill(work, 0, RECORD * size);
  for (let j: usize = 0; j < size; j++) {
    v128.store(work + RECORD * j, v128.load(starts + V * j), FIRST);
    v128.store(work + RECORD * j, v128.load(second + V * j), SECOND);
  }
  let tau = splat(0);
  for (let i = size - 1; ; i--) {
    const own = work + RECORD * i;
    const squares = advance<T>(gramRow(gram, i), i, tau, work);
    v128.store(tridiagonal + 2 * V * i, mul<T>(v128.load(own, NEXT), v128.splat<T>(scale)));
    v128.store(starts + V * i, v128.load(own, FIRST));
    v128.store(second + V * i, v128.load(own, SECOND));
    if (i === 0) break;
    const last = v128.load(own - RECORD, NEXT);
    const norm = v128.or(v128.sqrt<T>(squares), v128.and(last, v128.splat<T>(-0.0)));
    v128.store(own - RECORD, add<T>(last, norm), NEXT);
    v128.store(tridiagonal + 2 * V * i - V, mul<T>(norm, v128.splat<T>(-scale)));
    // A row of zeros, as sign matrices can have, needs no reflection.
    tau = v128.and(
      v128.div<T>(v128.splat<T>(1), mad<T>(squares, last, norm)),
      v128.gt<T>(squares, v128.splat<T>(1e-30)),
    );
    // With i odd the last pair takes in row i, which is done with and must add nothing.
    v128.store(own, splat(0), NEXT);
    for (let j: usize = 0; j < i; j += 2) sweepPair<T>(gramRow(gram, j), gramRow(gram, j + 1), work, work + RECORD * j);
  }
  memory.copy(tridiagonal + 2 * V * size, tridiagonal, 2 * V * size);
}

/** Writes scale·G to `tridiagonal` twice over, once for each start vector; see `operators.ts` for a tridiagonal's layout. */
export function tridiagonalise(
  gram: usize,
  size: usize,
  scale: f64,
  tridiagonal: usize,
  starts: usize,
  work: usize,
  inF64: bool,
): void {
  if (inF64) reduce<f64>(gram, size, scale, tridiagonal, starts, work);
  else reduce<f32>(gram, size, <f32>scale, tridiagonal, starts, work);
}
