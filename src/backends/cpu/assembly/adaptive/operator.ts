/** The operator of one instance in f64. A vector has a block of zeros before and after it, for the bands to read. */
import { add, mad, mul, sub, V } from "../simd";
import { addRows, multiplyRows } from "./rows";
import { BLOCK, dot } from "./vectors";

/** Symmetric. Its diagonal and each band above it are laid out as vectors, one after the other. */
const BANDED = 0;
/** 2 × 2 blocks [[a, b], [−b, a]]: a vector that holds each a twice, then one of the pairs (b, −b). */
const NORMAL = 1;
/** Square, by rows. The form after it is `DENSE` with zeros below the subdiagonal. */
const DENSE = 2;

let form = BANDED;
let data: usize = 0;
export let start: usize = 0;
/** The bytes of a vector. */
export let length: usize = 0;
/** The leading bytes of the start that are not zero. */
let touched: usize = 0;
let bands: usize = 0;
/** The bytes from one row to the next. A game's two start vectors take turns, so each has its own copy of the bands. */
let gap: usize = 0;
/** Whether the matrix is a game's Hamiltonian, and not the operator. */
let isGram = false;
/** The rows of a dense matrix past these bytes count in ‖F‖, but do not move the error. */
let moving: usize = 0;

export function setPreciseOperator(kind: i32, size: usize, entries: usize, first: usize, reached: usize): void {
  form = kind;
  length = 8 * size;
  data = entries;
  start = first;
  touched = 8 * reached;
  moving = length;
  isGram = false;
}

export function setBands(count: usize, copies: usize, isGame: bool): void {
  bands = count;
  gap = 8 * copies;
  isGram = isGame;
}

export function selectPreciseMatrix(matrix: usize, rank: usize): void {
  data = matrix;
  moving = 8 * rank;
}

/** The leading bytes of a polynomial of this degree times the start. The rest are zero. */
export function reachedBy(degree: usize, onHamiltonian: bool): usize {
  if (form !== BANDED && onHamiltonian) return length;
  const spread = form === BANDED ? bands * gap * (onHamiltonian && !isGram ? 2 : 1) : 8;
  return min(length, (touched + spread * degree + BLOCK - 1) & ~(BLOCK - 1));
}

/** What a band adds to two rows, from both sides of the diagonal. */
// @inline
function fromBand(band: usize, x: usize, distance: usize): v128 {
  const before = mul<f64>(v128.load(band - distance), v128.load(x - distance));
  return mad<f64>(before, v128.load(band), v128.load(x + distance));
}

// @inline
function multiplyBands(x: usize, into: usize, bytes: usize, count: usize): void {
  const diagonal = data;
  const first = diagonal + length + BLOCK;
  const second = first + length + BLOCK;
  const distance = gap;
  for (let at: usize = 0; at < bytes; at += V) {
    let sum = mul<f64>(v128.load(diagonal + at), v128.load(x + at));
    if (count > 0) sum = add<f64>(sum, fromBand(first + at, x + at, distance));
    if (count > 1) sum = add<f64>(sum, fromBand(second + at, x + at, 2 * distance));
    v128.store(into + at, sum);
  }
}

function multiplyBanded(x: usize, into: usize, bytes: usize): void {
  if (bands === 0) multiplyBands(x, into, bytes, 0);
  else if (bands === 1) multiplyBands(x, into, bytes, 1);
  else multiplyBands(x, into, bytes, 2);
}

// @inline
function multiplyNormal(x: usize, into: usize, isTransposed: bool): void {
  const real = data;
  const imaginary = real + length + BLOCK;
  for (let at: usize = 0, end = length; at < end; at += V) {
    const pair = v128.load(x + at);
    const along = mul<f64>(v128.load(real + at), pair);
    const turned = mul<f64>(v128.load(imaginary + at), v128.shuffle<f64>(pair, pair, 1, 0));
    v128.store(into + at, isTransposed ? sub<f64>(along, turned) : add<f64>(along, turned));
  }
}

/** The first block that is not zero, in the four rows that start at this byte of a vector. */
function leftEdge(at: usize): usize {
  return form === DENSE || at === 0 ? 0 : at - BLOCK;
}

function multiply(x: usize, into: usize, bytes: usize): void {
  if (form === BANDED) multiplyBanded(x, into, bytes);
  else if (form === NORMAL) multiplyNormal(x, into, false);
  else {
    for (let at: usize = 0; at < bytes; at += BLOCK)
      multiplyRows(data + (at / 8) * length, length, leftEdge(at), bytes, x, into + at);
  }
}

function multiplyTransposed(x: usize, into: usize, bytes: usize): void {
  if (form === BANDED) multiplyBanded(x, into, bytes);
  else if (form === NORMAL) multiplyNormal(x, into, true);
  else {
    memory.fill(into, 0, bytes);
    for (let at: usize = 0; at < bytes; at += BLOCK)
      addRows(data + (at / 8) * length, length, leftEdge(at), bytes, x + at, into);
  }
}

/** Writes the direction at x to g. Returns ‖F‖² there if it `measures`. */
export function evaluate(x: usize, g: usize, spare: usize, bytes: usize, onHamiltonian: bool, measures: bool): f64 {
  const image = onHamiltonian && !isGram ? spare : g;
  multiply(x, image, bytes);
  const residual2 = measures ? dot(isGram ? x : image, image, bytes) : 0;
  if (image !== g) multiplyTransposed(image, g, bytes);
  if (moving < length) memory.fill(g + moving, 0, length - moving);
  return residual2;
}
