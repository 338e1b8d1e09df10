/**
 * Householder's reduction of a Gram matrix to tridiagonal form, from the last row up, with an instance in each lane of T.
 * A reflection I − τuuᵀ changes G by −uqᵀ − quᵀ. That change is put off until the pass that multiplies G by the next u,
 * so G is read and written once a row. The product takes G as it was before the change, so that neither waits for the other,
 * and is put right afterwards.
 */
import { ENTRY, gramRow } from "./gram";
import { add, mad, msub, mul, splat, V } from "./simd";

/** `work` has a record for each column, in one cache line: the pending u and q, the next u, and G times the next u. */
const RECORD: usize = 64;
const Q: usize = 16;
const NEXT: usize = 32;
const PRODUCT: usize = 48;

function updated<T>(entry: v128, u: v128, q: v128, uOther: v128, qOther: v128): v128 {
  return msub<T>(msub<T>(entry, u, qOther), q, uOther);
}

/** Rows j and j + 1 together, which halves the traffic to `work`. */
function sweepPair<T>(pair: usize, work: usize, own: usize): void {
  const u0 = v128.load(own);
  const q0 = v128.load(own, Q);
  const next0 = v128.load(own, NEXT);
  const u1 = v128.load(own + RECORD);
  const q1 = v128.load(own + RECORD, Q);
  const next1 = v128.load(own + RECORD, NEXT);
  let sum0 = splat(0);
  let sum1 = sum0;
  let at = pair;
  for (let record = work; record < own; record += RECORD, at += ENTRY) {
    const u = v128.load(record);
    const q = v128.load(record, Q);
    const a0 = v128.load(at);
    v128.store(at, updated<T>(a0, u0, q0, u, q));
    const a1 = v128.load(at, 16);
    v128.store(at, updated<T>(a1, u1, q1, u, q), 16);
    const next = v128.load(record, NEXT);
    sum0 = mad<T>(sum0, a0, next);
    sum1 = mad<T>(sum1, a1, next);
    v128.store(record, mad<T>(mad<T>(v128.load(record, PRODUCT), a0, next0), a1, next1), PRODUCT);
  }
  const a00 = v128.load(at);
  const a10 = v128.load(at, 16);
  const a11 = v128.load(at + ENTRY, 16);
  v128.store(at, updated<T>(a00, u0, q0, u0, q0));
  v128.store(at, updated<T>(a10, u1, q1, u0, q0), 16);
  v128.store(at + ENTRY, updated<T>(a11, u1, q1, u1, q1), 16);
  v128.store(own, mad<T>(mad<T>(sum0, a00, next0), a10, next1), PRODUCT);
  v128.store(own + RECORD, mad<T>(mad<T>(sum1, a10, next0), a11, next1), PRODUCT);
}

/** An entry of the next q, from the products of the next u with the pending u and q. */
// @inline
function nextQ<T>(record: usize, tau: v128, half: v128, alongU: v128, alongQ: v128): v128 {
  const product = updated<T>(v128.load(record, PRODUCT), alongU, alongQ, v128.load(record), v128.load(record, Q));
  return mul<T>(tau, msub<T>(product, half, v128.load(record, NEXT)));
}

/**
 * Finishes the reflection whose u is next: makes it pending and applies it to the `carried` vector. The same pass brings
 * row i up to date, as the next u. Returns the sum of that row's squares, without the diagonal.
 */
function advance<T>(row: usize, i: usize, tau: v128, carried: usize, work: usize): v128 {
  const own = work + RECORD * i;
  let quadratic = splat(0);
  let along = quadratic;
  let alongU = quadratic;
  let alongQ = quadratic;
  for (let record = work, at = carried; record <= own; record += RECORD, at += V) {
    const u = v128.load(record, NEXT);
    quadratic = mad<T>(quadratic, u, v128.load(record, PRODUCT));
    along = mad<T>(along, u, v128.load(at));
    alongU = mad<T>(alongU, u, v128.load(record));
    alongQ = mad<T>(alongQ, u, v128.load(record, Q));
  }
  quadratic = updated<T>(quadratic, alongU, alongQ, alongU, alongQ);
  const half = mul<T>(mul<T>(quadratic, tau), v128.splat<T>(0.5));
  along = mul<T>(along, tau);
  const uOwn = v128.load(own, NEXT);
  const qOwn = nextQ<T>(own, tau, half, alongU, alongQ);
  let squares = splat(0);
  let entry = squares;
  for (let record = work, from = row, at = carried; record <= own; record += RECORD, from += ENTRY, at += V) {
    squares = mad<T>(squares, entry, entry);
    const u = v128.load(record, NEXT);
    const q = nextQ<T>(record, tau, half, alongU, alongQ);
    entry = updated<T>(v128.load(from), uOwn, qOwn, u, q);
    v128.store(record, u);
    v128.store(record, q, Q);
    v128.store(record, entry, NEXT);
    v128.store(at, msub<T>(v128.load(at), along, u));
  }
  return squares;
}

function reduce<T>(gram: usize, size: usize, scale: T, links: usize, starts: usize, copies: usize, work: usize): void {
  const lastStart = starts + V * size * (copies - 1);
  const carried = work + RECORD * (size + 1);
  memory.fill(work, 0, RECORD * (size + 1));
  memory.copy(carried, starts, V * size);
  // The last start goes first, as a row below G.
  let squares = splat(0);
  for (let j: usize = 0; j < size; j++) {
    const entry = v128.load(lastStart + V * j);
    v128.store(work + RECORD * j, entry, NEXT);
    squares = mad<T>(squares, entry, entry);
  }
  let length = squares;
  for (let i = size, link = links, start = starts; i > 0; i--, link += 2 * V, start += V) {
    const own = work + RECORD * (i - 1);
    const last = v128.load(own, NEXT);
    const norm = v128.or(v128.sqrt<T>(squares), v128.and(last, v128.splat<T>(-0.0)));
    v128.store(own, add<T>(last, norm), NEXT);
    if (i === size) length = v128.neg<T>(norm);
    else v128.store(link - V, mul<T>(norm, v128.splat<T>(-scale)));
    // A row of zeros, as sign matrices can have, needs no reflection.
    const tau = v128.and(
      v128.div<T>(v128.splat<T>(1), mad<T>(squares, last, norm)),
      v128.gt<T>(squares, v128.splat<T>(1e-30)),
    );
    // With i odd the last pair takes in row i, which is done with and must add nothing.
    v128.store(own + RECORD, splat(0), NEXT);
    for (let j: usize = 0; j < i; j += 2) sweepPair<T>(gramRow(gram, j), work, work + RECORD * j);
    squares = advance<T>(gramRow(gram, i - 1), i - 1, tau, carried, work);
    v128.store(link, mul<T>(v128.load(own, NEXT), v128.splat<T>(scale)));
    v128.store(start, v128.load(carried + V * (i - 1)));
  }
  memory.fill(lastStart, 0, V * size);
  v128.store(lastStart, length);
  memory.copy(links + 2 * V * size, links, 2 * V * size * (copies - 1));
}

/**
 * Writes scale·G to `links` once for each of one or two start vectors; see `operators.ts` for a tridiagonal's layout.
 * The last start is left with its first entry alone, so t steps reach only t links of its copy.
 */
export function tridiagonalise(
  gram: usize,
  size: usize,
  scale: f64,
  links: usize,
  starts: usize,
  copies: usize,
  work: usize,
  inF64: bool,
): void {
  if (inF64) reduce<f64>(gram, size, scale, links, starts, copies, work);
  else reduce<f32>(gram, size, <f32>scale, links, starts, copies, work);
}
