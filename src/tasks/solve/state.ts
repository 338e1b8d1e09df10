/** What every method shares during a solve: the point, the budget, the history, and the tests for stopping. */

import { Pauses } from "../../base/pause.js";
import { norm } from "../../math/linear/space.js";
import type { Target } from "../../math/linear/table.js";
import type { History, Phase } from "./result.js";
import type { System } from "./system.js";

const HISTORY_POINTS = 1024;
/** Methods level off within this factor of the rounding in one evaluation. */
const FLOOR = 1000;
/** With ‖Aᵀr‖ below this share of ‖A‖‖r‖, r counts as orthogonal to the range of A. */
const ORTHOGONAL = 1e-10;

export class SolveState {
  readonly x: Float64Array;
  /** F(x) after `measure`, with its norm. */
  readonly r: Float64Array;
  residual = 0;
  steps = 0;
  /** A lower bound on ‖A‖, from what the methods have seen. */
  magnitude = 0;
  /** ‖Aᵀr‖/(‖A‖‖r‖) when it was last tested. */
  orthogonality = 1;
  readonly phases: Phase[] = [];
  readonly history: History = { steps: [], matvecs: [], residual: [] };
  readonly target: number;
  private best: { x: Float64Array; residual: number };
  private stride = 1;
  private readonly pauses: Pauses;

  constructor(
    readonly system: System,
    tolerance: number,
    readonly budget: number,
    readonly warnings: string[],
    private readonly listener: { signal?: AbortSignal; onSteps(steps: number): void },
  ) {
    this.pauses = new Pauses(listener.signal);
    this.x = system.workspace.x;
    this.r = system.workspace.r;
    this.target = tolerance * system.reference;
    this.measure();
    this.best = { x: system.start, residual: this.residual };
    this.record(this.residual);
  }

  get signal(): AbortSignal | undefined {
    return this.listener.signal;
  }

  get solved(): boolean {
    return this.residual <= this.target;
  }

  get spent(): boolean {
    return this.steps >= this.budget;
  }

  /** The rounding in one evaluation of F near x. */
  get noise(): number {
    return Number.EPSILON * (this.magnitude * norm(this.x) + this.system.reference);
  }

  /** A large residual is never put down to rounding: then x has run off along a kernel. */
  get isAtRoundingFloor(): boolean {
    return this.residual < Math.min(FLOOR * this.noise, this.system.reference / FLOOR);
  }

  relative(residual: number): number {
    return residual / (this.system.reference || 1);
  }

  measure(): void {
    this.residual = this.system.measure();
  }

  moveTo(point: Float64Array): void {
    this.x.set(point);
    this.measure();
  }

  /** Keeps the current point if it is the best that this call has seen, and otherwise goes back to that one. */
  returnToBest(): void {
    if (this.residual <= this.best.residual) this.best = { x: this.x.slice(), residual: this.residual };
    else this.moveTo(this.best.x);
  }

  /** Whether x minimises ‖F‖, as far as f64 can tell. @param gradient ‖AᵀF(x)‖ */
  isLeastSquares(gradient: number, residual = this.residual): boolean {
    this.orthogonality = gradient && gradient / (this.magnitude * residual);
    if (this.orthogonality <= ORTHOGONAL) return true;
    return this.orthogonality <= Math.sqrt(ORTHOGONAL) && gradient <= this.magnitude * this.noise;
  }

  begin(phase: { method: string; on: Target } & Partial<Phase>): void {
    this.phases.push({ ...phase, steps: 0, residual: this.relative(this.residual) });
  }

  /** Counts a step. Now and then it gives a promise, which lets a signal through and keeps a page alive. */
  step(residual = this.residual): Promise<void> | undefined {
    const phase = this.phases[this.phases.length - 1];
    phase.steps++;
    phase.residual = Number.isFinite(residual) ? this.relative(residual) : null;
    if (++this.steps % this.stride === 0) this.record(residual);
    if (!this.pauses.due) return undefined;
    this.listener.onSteps(this.steps);
    return this.pauses.take();
  }

  /** Ends the history with the point that is returned. */
  finish(): void {
    this.measure();
    if (this.history.steps.at(-1) === this.steps) for (const column of Object.values(this.history)) column.pop();
    this.record(this.residual, false);
  }

  private record(residual: number, mayThin = true): void {
    const { history } = this;
    if (!Number.isFinite(residual)) return;
    history.steps.push(this.steps);
    history.matvecs.push(this.system.counter.matvecs);
    history.residual.push(this.relative(residual));
    if (!mayThin || history.steps.length <= HISTORY_POINTS) return;
    this.stride *= 2;
    for (const key of ["steps", "matvecs", "residual"] as const)
      history[key] = history[key].filter((_, k) => k % 2 === 0);
  }
}
