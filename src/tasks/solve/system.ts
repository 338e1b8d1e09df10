/** A matrix, a game and a user's operator as one thing: F(x) = A x − b, with its products counted. */

import { InputError } from "../../base/errors.js";
import { formatCount, formatValue } from "../../base/format.js";
import { pauseIfDue } from "../../base/pause.js";
import type { Reading } from "../../base/reading.js";
import { addScaled, dot, type Multiply, norm } from "../../math/linear/space.js";
import { Draws, STREAM } from "../../math/random/generator.js";
import { isList, readMatrix, readVector } from "./inputs.js";
import { productsWith } from "./products.js";
import type { CheckedSolveSpec, Operator } from "./spec.js";
import { type Products, Workspace } from "./workspace.js";

export interface System {
  rows: number;
  cols: number;
  start: Float64Array;
  workspace: Workspace;
  /** Writes F at the workspace's x to its r, and gives the norm. */
  measure(): number;
  /** The same at any other point. */
  evaluate(point: Float64Array, into: Float64Array): void;
  multiply: Multiply;
  /** An operator has it only if it is symmetric or skew. */
  transposed?: Multiply;
  structure: "symmetric" | "skew" | "general" | "rectangular";
  /** What a residual is measured against: ‖b‖, or else ‖F(start)‖. */
  reference: number;
  /** For a game, the length of x. */
  split?: number;
  counter: { matvecs: number };
}

/** A share of a product that is too large to be rounding. */
const NOT_ROUNDING = 1e-9;

const FORMS = { matrix: ["rhs"], game: ["linearX", "linearY"], operator: [] } as const;

export async function systemOf(spec: CheckedSolveSpec, reading: Reading, warnings: string[]): Promise<System> {
  const [form, other] = (Object.keys(FORMS) as (keyof typeof FORMS)[]).filter((key) => spec[key] !== undefined);
  if (!form) throw new InputError("matrix", "missing; give matrix and rhs, a game, or in the library an operator");
  if (other) throw new InputError(other, `does not go with ${form}; give one of them`);
  for (const [owner, keys] of Object.entries(FORMS)) {
    const stray = owner !== form && keys.find((key) => spec[key] !== undefined);
    if (stray) throw new InputError(stray, `goes with ${owner}, not with ${form}`);
  }
  if (spec.operator) return operatorSystem(spec.operator, await readVector(spec.start, "start", reading), warnings);

  const matrix = await readMatrix(spec[form], form, reading);
  await pauseIfDue(reading.signal);
  const { rows, cols } = matrix;
  const shape = `the ${form} is ${formatCount(rows)} × ${formatCount(cols)}`;
  const orZero = async (key: "start" | "linearX" | "linearY", length: number): Promise<Float64Array> =>
    spec[key] === undefined
      ? new Float64Array(length)
      : readVector(spec[key], key, reading, [length, `${shape}, which needs ${formatCount(length)}`]);
  if (form === "matrix") {
    const b = await readVector(spec.rhs, "rhs", reading, [rows, shape]);
    const workspace = new Workspace(rows, cols, matrix);
    workspace.b.set(b);
    return linearSystem(productsWith(matrix, workspace), workspace, await orZero("start", cols));
  }
  // F = (M y + p, −Mᵀx − q)
  const workspace = new Workspace(rows + cols, rows + cols, matrix);
  const { b } = workspace;
  b.set((await orZero("linearX", rows)).map((value) => -value));
  b.set(await orZero("linearY", cols), rows);
  const products = gameProducts(productsWith(matrix, workspace), rows);
  return { ...linearSystem(products, workspace, await orZero("start", rows + cols), "skew"), split: rows };
}

function negate(vector: Float64Array): void {
  for (let i = 0; i < vector.length; i++) vector[i] = -vector[i];
}

function gameProducts(M: Products, rows: number): Products {
  function negating(first: boolean): Multiply {
    return (z, into) => {
      const [top, bottom] = [into.subarray(0, rows), into.subarray(rows)];
      M.multiply(z.subarray(rows), top);
      M.transposed(z.subarray(0, rows), bottom);
      negate(first ? top : bottom);
    };
  }
  return { multiply: negating(false), transposed: negating(true) };
}

function linearSystem(
  products: Products,
  workspace: Workspace,
  start: Float64Array,
  known?: System["structure"],
): System {
  const counter = { matvecs: 0 };
  function counted(product: Multiply): Multiply {
    return (x, into) => {
      counter.matvecs++;
      product(x, into);
    };
  }
  const [multiply, transposed] = [products.multiply, products.transposed].map(counted);
  const { x, r, b } = workspace;
  x.set(start);
  function measure(): number {
    multiply(x, r);
    return workspace.subtractB();
  }
  function evaluate(point: Float64Array, into: Float64Array): void {
    multiply(point, into);
    addScaled(into, -1, b);
  }
  const [rows, cols] = [b.length, start.length];
  const structure = known ?? (rows === cols ? structureOf(sample(multiply, cols)) : "rectangular");
  const reference = norm(b) || measure();
  return { rows, cols, start, workspace, measure, evaluate, multiply, transposed, structure, reference, counter };
}

function operatorSystem(operator: Operator, start: Float64Array, warnings: string[]): System {
  const size = start.length;
  const counter = { matvecs: 0 };
  function residual(x: Float64Array, into: Float64Array): number {
    counter.matvecs++;
    // A copy, which the function may keep or change.
    const value = operator(x.slice());
    if (!isList(value) || value.length !== size) {
      const found = isList(value) ? formatCount(value.length) : formatValue(value);
      throw new InputError("operator", `must return ${formatCount(size)} numbers, as many as start has; got ${found}`);
    }
    into.set(value);
    return norm(into);
  }
  const atStart = new Float64Array(size);
  const reference = residual(start, atStart);
  if (!Number.isFinite(reference)) throw new InputError("operator", "has no finite value at start");

  // A v is a difference of two values of F, which must lie far enough apart to keep its digits.
  let reach = norm(start) || 1;
  const multiply: Multiply = (v, into) => {
    const weight = reach / (norm(v) || 1);
    const point = start.slice();
    addScaled(point, weight, v);
    residual(point, into);
    for (let i = 0; i < size; i++) into[i] = (into[i] - atStart[i]) / weight;
  };
  let seen = sample(multiply, size);
  for (let turn = 0; turn < 16 && (reach * norm(seen.Au)) / norm(seen.u) < reference; turn++) {
    reach = Math.min(1e8 * reach, (2 * reference * norm(seen.u)) / norm(seen.Au));
    seen = sample(multiply, size);
  }
  if (!isAdditive(multiply, seen)) {
    warnings.push(
      "The operator is not affine to f64's precision, and the methods assume that it is. The residual is still its own.",
    );
  }
  const structure = structureOf(seen);
  const negated: Multiply = (v, into) => {
    multiply(v, into);
    negate(into);
  };
  const transposed = structure === "general" ? undefined : structure === "skew" ? negated : multiply;
  const workspace = new Workspace(size, size);
  workspace.x.set(start);
  const measure = (): number => residual(workspace.x, workspace.r);
  return {
    rows: size,
    cols: size,
    start,
    workspace,
    measure,
    evaluate: residual,
    multiply,
    transposed,
    structure,
    reference,
    counter,
  };
}

type Sample = Record<"u" | "v" | "Au" | "Av", Float64Array>;

/** Two fixed random vectors and their images. */
function sample(multiply: Multiply, size: number): Sample {
  const [u, v] = [0, 1].map((row) => new Draws(0, 0).row(STREAM.start, row, size, "uniform"));
  const [Au, Av] = [new Float64Array(size), new Float64Array(size)];
  multiply(u, Au);
  multiply(v, Av);
  return { u, v, Au, Av };
}

function structureOf({ u, v, Au, Av }: Sample): System["structure"] {
  const [one, other] = [dot(v, Au), dot(u, Av)];
  // The entries of u and v are of order 1, so this is the usual size of the two.
  const allowed = NOT_ROUNDING * (norm(Au) + norm(Av));
  if (Math.abs(one - other) <= allowed) return "symmetric";
  return Math.abs(one + other) + Math.abs(dot(u, Au)) <= allowed ? "skew" : "general";
}

function isAdditive(multiply: Multiply, { u, v, Au, Av }: Sample): boolean {
  const [sum, image] = [u.slice(), new Float64Array(u.length)];
  addScaled(sum, 1, v);
  multiply(sum, image);
  addScaled(image, -1, Au);
  addScaled(image, -1, Av);
  return norm(image) <= NOT_ROUNDING * (norm(Au) + norm(Av));
}
