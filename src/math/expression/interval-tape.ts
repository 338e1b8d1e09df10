/** Runs a formula on intervals, with its slopes along some of the variables. */
import { add, ENTIRE, exactly, type Interval, multiply, ONE, ZERO } from "./interval.js";
import { RULES, type Rule } from "./interval-rules.js";
import type { Formula } from "./operations.js";

export interface Enclosure {
  value: Interval;
  /** Along each axis. Empty where they were not asked for. */
  slopes: Interval[];
}

export class Tape {
  /** For each node. */
  readonly values: Interval[];
  /** Whether an operation may have been undefined since `place`. */
  doubtful = false;
  private readonly slopes: Interval[][];
  private readonly steps: ({ rule: Rule; a: number; b: number } | undefined)[];
  private readonly variables = new Map<string, number[]>();

  /** @param axes The variables along which slopes are taken. */
  constructor(
    formula: Formula,
    readonly axes: string[],
  ) {
    this.values = formula.map((node) => (node.kind === "number" ? exactly(node.value) : ENTIRE));
    this.slopes = formula.map((node) =>
      axes.map((axis) => (node.kind === "variable" && node.name === axis ? ONE : ZERO)),
    );
    this.steps = formula.map((node) =>
      "a" in node ? { rule: RULES[node.name], a: node.a, b: "b" in node ? node.b : node.a } : undefined,
    );
    for (const [at, node] of formula.entries()) {
      if (node.kind === "variable") this.variables.set(node.name, [...(this.variables.get(node.name) ?? []), at]);
    }
  }

  place(names: string[], box: Interval[]): void {
    this.doubtful = false;
    for (const [axis, name] of names.entries()) {
      for (const at of this.variables.get(name) ?? []) this.values[at] = box[axis];
    }
  }

  /** Works out these nodes, in order. */
  run(nodes: number[], withSlopes: boolean): void {
    const { values, slopes, steps } = this;
    for (const at of nodes) {
      const step = steps[at];
      if (!step) continue;
      const { rule } = step;
      const a = values[step.a];
      const b = values[step.b];
      const value = rule.value(a, b);
      const doubtful = rule.doubtful?.(a, b) ?? false;
      values[at] = value.lo <= value.hi ? value : ENTIRE;
      this.doubtful ||= doubtful;
      if (!withSlopes) continue;
      let inA: Interval | undefined;
      let inB: Interval | undefined;
      for (let axis = 0; axis < this.axes.length; axis++) {
        let slope = ZERO;
        if (slopes[step.a][axis] !== ZERO) {
          inA ??= doubtful ? ENTIRE : rule.slopeInA(a, b, value);
          slope = multiply(inA, slopes[step.a][axis]);
        }
        if (rule.slopeInB && slopes[step.b][axis] !== ZERO) {
          inB ??= doubtful ? ENTIRE : rule.slopeInB(a, b, value);
          slope = add(slope, multiply(inB, slopes[step.b][axis]));
        }
        slopes[at][axis] = slope;
      }
    }
  }

  /** Adds a multiple of a node to a sum, and of its slopes where the sum has any. */
  accumulate(sum: Enclosure, weight: Interval, node: number): void {
    sum.value = add(sum.value, multiply(weight, this.values[node]));
    for (let axis = 0; axis < sum.slopes.length; axis++) {
      sum.slopes[axis] = add(sum.slopes[axis], multiply(weight, this.slopes[node][axis]));
    }
  }
}
