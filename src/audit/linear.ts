/** The audit of `estimate` and of `fit`. */
import { logRatio, type Wide } from "../engine/wide.js";
import { drawInstance, type Instance } from "../linear/instance.js";
import { cellsPerMethod, type KrylovJob, type LinearJob, NEVER } from "../linear/job.js";
import { columnStart, krylovColumns, krylovLength } from "../linear/krylov.js";
import type { Space } from "../linear/space.js";
import type { Pausable } from "../pause.js";
import {
  type Auditor,
  type Budget,
  type Comparison,
  describeFault,
  F32_ROUNDOFF,
  type Judge,
  joinComparisons,
} from "./auditor.js";
import { drawingCost, methodCost, productCost } from "./costs.js";
import { logOfRoot, rerunMethod } from "./curves.js";
import { F32_NOISE, plainBound, shaken, unexplained } from "./shake.js";

export function methodsCost(job: LinearJob, until: number): number {
  return job.methods.reduce((sum, method) => sum + methodCost(job.ensemble, method, job.steps, until), 0);
}

export function estimateAuditor(job: LinearJob, budget: Budget): Auditor {
  const extent = budget.extentOf((until) => drawingCost(job.ensemble) + methodsCost(job, until), job.steps);
  function* rerun(index: number): Pausable<Judge> {
    budget.spend(drawingCost(job.ensemble));
    const instance = yield* drawInstance(job.ensemble, job.seed, index);
    const judge = yield* rerunMethods(job, instance, extent.until ?? job.steps, budget);
    return function* (cells): Pausable<Comparison> {
      const valueAt = (cell: number): Wide => ({ value: cells[2 * cell], exponent: cells[2 * cell + 1] });
      const comparison = yield* judge(valueAt);
      return { ...comparison, fault: comparison.fault ?? haltingFault(job, valueAt) ?? pairFault(job, valueAt) };
    };
  }
  return { ...extent, rerun };
}

type Values = (cell: number) => Wide;

export function* rerunMethods(
  job: LinearJob,
  instance: Instance,
  steps: number,
  budget: Budget,
): Pausable<(valueAt: Values) => Pausable<Comparison>> {
  const judges: (ReturnType<typeof rerunMethod> extends Pausable<infer One> ? One : never)[] = [];
  for (const subject of job.methods.keys()) judges.push(yield* rerunMethod(job, instance, subject, steps, budget));
  return function* (valueAt): Pausable<Comparison> {
    const parts: Comparison[] = [];
    for (const [subject, judge] of judges.entries()) {
      const first = subject * cellsPerMethod(job.steps);
      const curve = (q: number): number[] =>
        Array.from({ length: steps + 1 }, (_, t) => logOfRoot(valueAt(first + 2 * t + q)));
      parts.push(yield* judge([curve(0), curve(1)]));
    }
    return joinComparisons(parts);
  };
}

/** The halting step follows from the back end's own curve, but for a distance within rounding of the tolerance. */
function haltingFault({ methods, steps, tolerance }: LinearJob, valueAt: Values): string | undefined {
  const squared = { value: tolerance, exponent: 0 };
  for (const subject of methods.keys()) {
    const first = subject * cellsPerMethod(steps);
    const [earliest, latest] = [plainBound(0), -plainBound(0)].map((margin) => {
      let t = 0;
      while (t <= steps && logOfRoot(valueAt(first + 2 * t)) > 2 * logOfRoot(squared) + margin) t++;
      return t;
    });
    const { value } = valueAt(first + 2 * (steps + 1));
    const step = value === NEVER ? steps + 1 : value;
    if (!(earliest <= step && step <= latest))
      return describeFault(`the halting step of methods[${subject}]`, value, latest > steps ? NEVER : latest);
  }
  return undefined;
}

function pairFault({ pairs, cells }: LinearJob, valueAt: Values): string | undefined {
  for (const [index, [a, b]] of pairs.entries()) {
    const [{ value }, expected] = [valueAt(cells - pairs.length + index), logRatio(valueAt(a), valueAt(b))];
    // WGSL's log2 is good to 2^−21, and the sum of the logarithms rounds too.
    if (!(Math.abs(value - expected) <= 64 * F32_ROUNDOFF * (16 + Math.abs(expected))))
      return describeFault("the log₂ ratio of two methods", value, expected);
  }
  return undefined;
}

/**
 * A Krylov basis that loses its orthogonality differs from f64's, and yet gives as good a fit, which its validation
 * measures. So this looks for faults only, and `worst` is of the columns before the first that needs explaining.
 */
export function krylovAuditor({ ensemble, seed, on, steps, symmetric }: KrylovJob, budget: Budget): Auditor {
  const costOf = (until: number): number =>
    until * productCost(ensemble, on) + 6 * krylovLength(until, symmetric) * ensemble.size;
  const extent = budget.extentOf((until) => drawingCost(ensemble) + costOf(until), steps);
  function* columnsOf({ evaluate, start }: Space, until: number): Pausable<Float64Array> {
    budget.spend(costOf(until));
    return yield* krylovColumns(evaluate, start, until, symmetric);
  }
  function* rerun(index: number): Pausable<Judge> {
    budget.spend(drawingCost(ensemble));
    const space = (yield* drawInstance(ensemble, seed, index)).space(on);
    const length = extent.until ?? steps;
    const exact = yield* columnsOf(space, length);
    const scale = exact.reduce((most, entry) => Math.max(most, Math.abs(entry)), 1);
    function apart(columns: ArrayLike<number>, count: number): number[] {
      return Array.from({ length: count }, (_, k) => {
        let most = 0;
        for (let at = krylovLength(k, symmetric); at <= columnStart(k, symmetric) + k + 1; at++)
          most = Math.max(most, Math.abs(columns[at] - exact[at]) / scale);
        return most;
      });
    }
    return function* (cells): Pausable<Comparison> {
      const differences = apart(cells, length);
      const [column] = yield* unexplained([differences], function* (trial, until): Pausable<number[][]> {
        return [apart(yield* columnsOf(shaken(space, F32_NOISE, trial), until + 1), until + 1)];
      });
      const parted = differences.findIndex((difference, k) => difference > plainBound(k));
      const worst = Math.max(0, ...differences.slice(0, parted < 0 ? length : parted));
      if (column < 0) return { worst, doubts: [] };
      const fault = `column ${column + 1} of the Krylov matrix is off by ${differences[column].toPrecision(2)} of its size`;
      return { worst: differences[column], doubts: [], fault };
    };
  }
  return { ...extent, rerun };
}
