/** The perturbations and draws of online learning, from the counters that `backends/reference/learner.ts` uses. */
import { putInOrder, wordsAcross, wordsSingle } from "../random";
import { mad, mul, splat, V } from "../simd";
import { GAUSSIAN, scaledUniform, toVariates } from "../variates";
import { ordinaryLog } from "./functions";

/** As `STREAM` in `math/random/generator.ts`. */
export enum Stream {
  Noise = 3,
  OpponentNoise = 4,
  Stability = 5,
  NormalDraws = 6,
  UniformDraws = 7,
}

/** `NOISES` of `online/job.ts`, and then the normal law. */
export enum Law {
  Centered = 0,
  Uniform = 1,
  Exponential = 2,
  Normal = 3,
}

function toLaw(from: usize, vectors: usize, law: Law): void {
  const end = from + V * vectors;
  const unit = splat(1.0 / 4294967296.0);
  if (law === Law.Normal) {
    toVariates(from, vectors, GAUSSIAN);
  } else if (law === Law.Exponential) {
    for (let at = from; at < end; at += V)
      v128.store(at, f32x4.neg(ordinaryLog(mul(scaledUniform(v128.load(at)), unit))));
  } else {
    const shift = splat(law === Law.Centered ? -0.5 : 0);
    for (let at = from; at < end; at += V) v128.store(at, mad(shift, scaledUniform(v128.load(at)), unit));
  }
}

/** Entries of a row for one run, from a multiple of 4. It writes up to a multiple of 16 of them. */
export function drawForRun(into: usize, stream: i32, law: Law, row: i32, first: i32, length: i32): void {
  const count: usize = (length + 15) >> 4;
  wordsSingle(into, stream, row, first >> 2, count);
  toLaw(into, 4 * count, law);
  putInOrder(into, count);
}

/** The same for four runs, one in each lane. The length is a multiple of 4. */
export function drawForGroup(into: usize, stream: i32, law: Law, row: i32, first: i32, length: i32): void {
  wordsAcross(into, stream, row, first >> 2, length >> 2);
  toLaw(into, length, law);
}
