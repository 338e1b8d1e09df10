/**
 * Finds the momentum table that takes the same steps as a routine, if there is one. A table knows a point x, its last
 * move, and g at x and at the point before. So the routine is run on those four in place of vectors, and fits as long
 * as all that it reads can be written in them. By linearity, g at x + a·move is (1 + a)·g − a·lastG.
 */

import type { Pausable } from "../../../base/pause.js";
import type { Fixed } from "../procedure.js";
import type { Row, Table } from "../table.js";
import { tableOf } from "../table.js";
import type { Program } from "./program.js";
import { programOf, routineOfProgram } from "./program.js";
import type { Routine } from "./routine.js";
import { outlineOn, POINT, PRODUCT } from "./routine.js";

/** The weights of those four. */
interface Window {
  x: number;
  move: number;
  g: number;
  lastG: number;
}

/** A difference below this share of what it is the difference of is rounding. */
const ROUNDING = 1e-12;
const NONE: Window = { x: 0, move: 0, g: 0, lastG: 0 };
const G: Window = { ...NONE, g: 1 };

const minus = (a: number, b: number): number => (Math.abs(a - b) <= ROUNDING * Math.abs(a) ? 0 : a - b);

/** Gives the rows of step t, for t = 1, 2, … in order, or nothing once a step does not fit. */
export function rowsOf(routine: Routine): (t: number) => Row[] | undefined {
  /** Undefined where a vector can no longer be written so. */
  let vectors: (Window | undefined)[] = [{ ...NONE, x: 1 }];
  let rows: Row[] = [];
  let isEvaluated = false;

  /** Makes this point the table's x, by one row. */
  function moveTo(point?: Window): boolean {
    if (!point || minus(point.x, 1) !== 0) return false;
    rows.push({ step: -point.g, momentum: point.move, lag: point.lastG });
    vectors = vectors.map((vector) => (vector === point ? { ...NONE, x: 1 } : vector && after(point, vector)));
    return true;
  }

  /** A step's first call may be anywhere along the last move. Each later one takes a row. */
  function evaluate(point: Window | undefined, isOpening: boolean): Window | undefined {
    if (isEvaluated && !isOpening) return moveTo(point) ? G : undefined;
    isEvaluated = true;
    if (!point || minus(point.x, 1) !== 0 || point.g !== 0 || point.lastG !== 0) return undefined;
    return point.move === 0 ? G : { ...NONE, g: 1 + point.move, lastG: -point.move };
  }

  function run(t: number): boolean {
    const { instructions, weights } = routine.at(t);
    isEvaluated = t > 0 && routine.usesProduct;
    vectors[PRODUCT] = G;
    let at = 0;
    for (const instruction of instructions) {
      if ("operator" in instruction) {
        const product = evaluate(vectors[instruction.from], t === 0);
        if (!product) return false;
        vectors[instruction.into] = product;
      } else {
        vectors[instruction.into] = sumOf(
          instruction.terms.map((term) => vectors[term]),
          weights,
          at,
        );
        at += instruction.terms.length;
      }
    }
    return t === 0 || moveTo(vectors[POINT]);
  }

  return (t) => {
    rows = [];
    return (t > 1 || run(0)) && run(t) ? rows : undefined;
  };
}

function sumOf(terms: (Window | undefined)[], weights: ArrayLike<number>, first: number): Window | undefined {
  const sum = { ...NONE };
  for (const [k, term] of terms.entries()) {
    const weight = weights[first + k];
    if (weight === 0) continue;
    if (!term) return undefined;
    sum.x = minus(sum.x, -weight * term.x);
    sum.move = minus(sum.move, -weight * term.move);
    sum.g = minus(sum.g, -weight * term.g);
    sum.lastG = minus(sum.lastG, -weight * term.lastG);
  }
  // Left alone, the rounding in a point's weight would grow from step to step.
  return minus(sum.x, 1) === 0 ? { ...sum, x: 1 } : sum;
}

/** A vector in the window that follows a move to `point`, where g has become lastG. */
function after(point: Window, vector: Window): Window | undefined {
  const { x } = vector;
  const [move, g, lastG] = [
    minus(vector.move, x * point.move),
    minus(vector.g, x * point.g),
    minus(vector.lastG, x * point.lastG),
  ];
  const isGradient = x === 0 && move === 0 && lastG === 0 && g !== point.g;
  // After a row with only a step, the move and g are parallel. Either would do, but the table is plainer with the likelier.
  const along = point.move
    ? move / point.move
    : point.lastG
      ? lastG / point.lastG
      : point.g && !isGradient
        ? g / point.g
        : 0;
  // What cancelled above has left its rounding behind.
  const leftOf = (part: "move" | "g" | "lastG"): number => {
    const [left, size] = [vector[part] - (x + along) * point[part], Math.abs(vector[part]) + Math.abs(x * point[part])];
    return Math.abs(left) <= ROUNDING * size ? 0 : left;
  };
  return leftOf("move") === 0 && leftOf("lastG") === 0 ? { x, move: along, g: 0, lastG: leftOf("g") } : undefined;
}

/** The routine as a table if it fits one, and otherwise as a program. */
export function* fixedOf(routine: Routine, steps: number, field: string, firstPlayer = 0): Pausable<Fixed> {
  const program = yield* programOf(routine, steps, field, firstPlayer);
  return (yield* asTable(program)) ?? program;
}

function* asTable(program: Program): Pausable<Table | undefined> {
  const steps = program.degrees.length - 1;
  if (program.mode !== program.on || program.instructions.length > 2) return undefined;
  const rowsAt = rowsOf(routineOfProgram(program));
  const rows: Row[] = [];
  for (let t = 1; t <= steps; t++) {
    const more = rowsAt(t);
    if (!more || outlineOn(program.on, more.length).evaluations !== program.evaluations) return undefined;
    rows.push(...more);
    yield;
  }
  return tableOf(program.on, steps, rows);
}
