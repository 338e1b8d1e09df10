/**
 * A program as the kernels of both back ends read it: unrolled into turns, in records of four words. A turn makes a few
 * sums and then at most one call, so a GPU team needs one barrier for it.
 *
 *     turn   the operator + 8·(the highest degree of an argument so far), argument + 2¹⁶·product, the step that the
 *            call measures or −1, the record of its first sum. One more turn only marks the end
 *     sum    the vector that is written, the number of terms that follow
 *     term   its vector, and its weight as an f32 mantissa and an exponent
 */

import { stepsOf } from "../math/linear/procedure.js";
import type { Program } from "../math/linear/rules/program.js";
import { Degrees, routineOfProgram } from "../math/linear/rules/program.js";
import { POINT, PRODUCT } from "../math/linear/rules/routine.js";
import type { Operator } from "../math/linear/rules/syntax.js";
import { OPERATORS } from "../math/linear/rules/syntax.js";

/** As in `cpu/assembly/program.ts` and shaders/linear/procedures/program.wgsl. */
const [NO_CALL, MOST_SUMS] = [OPERATORS.length, 2];

export interface F32Program {
  words: Int32Array<ArrayBuffer>;
  turns: number;
  /** In one turn. */
  mostTerms: number;
}

export function f32Program(program: Program): F32Program {
  const routine = routineOfProgram(program);
  const degrees = new Degrees();
  const [turns, sums]: number[][] = [[], []];
  let [degree, first, count, mostTerms] = [0, 0, 0, 0];

  /** Where each vector is stored. A copy shares its source's place, until one of the two is written. */
  const places = Array.from({ length: program.vectors }, (_, vector) => vector);
  function placeToWrite(vector: number): number {
    const isShared = places.some((place, other) => place === places[vector] && other !== vector);
    if (isShared) places[vector] = places.findIndex((_, place) => !places.includes(place));
    return places[vector];
  }

  function addCall(operator: Operator, from: number, into: number, measured = -1): void {
    endTurn(operator, places[from], placeToWrite(into), measured);
  }

  function endTurn(operator?: Operator, from = 0, into = 0, measured = -1): void {
    if (operator) {
      degree = Math.max(degree, degrees.of[from]);
      degrees.apply(operator, from, into);
    }
    const reach = program.on === "hamiltonian" ? Math.ceil(degree / 2) : degree;
    turns.push((operator ? OPERATORS.indexOf(operator) : NO_CALL) + 8 * reach, from + (into << 16), measured, first);
    mostTerms = Math.max(mostTerms, sums.length / 4 - first);
    [first, count] = [sums.length / 4, 0];
  }

  function addSum(target: number, vectors: number[], weights: number[]): void {
    const terms = vectors
      .map((vector, k) => ({ vector: places[vector], weight: weights[k] }))
      .filter(({ weight }) => weight !== 0);
    if (terms.length === 1 && terms[0].weight === 1) {
      places[target] = terms[0].vector;
      return;
    }
    const into = placeToWrite(target);
    if (count === MOST_SUMS) endTurn();
    count++;

    degrees.of[into] = terms.reduce((most, { vector }) => Math.max(most, degrees.of[vector]), 0);
    sums.push(into, terms.length, 0, 0);
    // A long sum is made in several passes, and the first must read the target.
    for (const { vector, weight } of terms.sort((a, b) => Number(b.vector === into) - Number(a.vector === into))) {
      const exponent = Math.max(-1022, Math.floor(Math.log2(Math.abs(weight))));
      MANTISSA[0] = weight / 2 ** exponent;
      sums.push(vector, BITS[0], exponent, 0);
    }
  }

  for (let t = 0; t <= stepsOf(program); t++) {
    const step = routine.at(t);
    const weights = Array.from(step.weights);
    for (const instruction of step.instructions) {
      if ("operator" in instruction) addCall(instruction.operator, instruction.from, instruction.into);
      else addSum(instruction.into, instruction.terms, weights.splice(0, instruction.terms.length));
    }
    addCall(program.measure, POINT, PRODUCT, t);
  }
  endTurn();

  const words = new Int32Array(turns.length + sums.length);
  words.set(turns.map((word, at) => (at % 4 === 3 ? word + turns.length / 4 : word)));
  words.set(sums, turns.length);
  return { words, turns: turns.length / 4 - 1, mostTerms };
}

const MANTISSA = new Float32Array(1);
const BITS = new Int32Array(MANTISSA.buffer);
