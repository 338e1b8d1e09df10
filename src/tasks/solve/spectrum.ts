/** What is known of the spectrum: the Ritz values of all probes so far, of the operator or of AᵀA. */
import { ritzValues } from "../../math/linear/krylov/ritz.js";
import {
  type Enclosure,
  enclose,
  isHamiltonianFaster,
  isWithin,
  type Point,
  ROOM,
} from "../../math/linear/laws/enclosure.js";
import { type Multiply, norm } from "../../math/linear/space.js";
import type { Target } from "../../math/linear/table.js";
import type { SolveState } from "./state.js";

const PROBE_STEPS = 20;
/** An eigenvalue below this share of ‖A‖ is a zero, rounded. */
const KERNEL = 1e-13;

export class Spectrum {
  enclosure?: Enclosure;
  /** −1 if the eigenvalues lie to the left of 0. `enclosure` is then that of −A. */
  sign = 0;
  private points: Point[] = [];

  constructor(
    private readonly state: SolveState,
    readonly on: Target,
  ) {}

  get isHamiltonianFaster(): boolean {
    const moduli = this.points.map((point) => Math.hypot(...point));
    return !this.enclosure || isHamiltonianFaster(this.enclosure, Math.min(...moduli) / Math.max(...moduli));
  }

  /**
   * Looks along the current residual. After some steps that consists of what the method has missed, so a few products
   * find it. Tells whether anything lay outside the enclosure.
   */
  async probe(): Promise<boolean> {
    const { values, exact } = await (this.on === "operator" ? this.ofOperator() : this.ofHamiltonian());
    this.sign ||= values.every(([re]) => re < 0) ? -1 : 1;
    const { enclosure, sign } = this;
    const outside = values
      .map(([re, im]): Point => [sign * re, im])
      .filter((point) => point[1] >= 0 && !(enclosure && isWithin(point, enclosure)));
    if (outside.length === 0) return false;
    this.points.push(...outside);
    this.enclosure = enclose(this.points, ROOM.estimated, exact);
    return true;
  }

  private async ofOperator(): Promise<{ values: Point[]; exact: boolean }> {
    const { state } = this;
    const { multiply, structure } = state.system;
    const found = await probe(
      multiply,
      state.r,
      structure === "symmetric",
      Math.max(state.target / 100, state.noise),
      state.signal,
    );
    state.magnitude = Math.max(state.magnitude, ...found.values.map((point) => Math.hypot(...point)));
    const isKernel = ([re, im]: Point): boolean => Math.hypot(re, im) < KERNEL * state.magnitude;
    return { ...found, values: found.values.map((point) => (isKernel(point) ? [0, 0] : point)) };
  }

  private async ofHamiltonian(): Promise<{ values: Point[]; exact: boolean }> {
    const { state } = this;
    const { multiply, rows, cols } = state.system;
    const transposed = state.system.transposed as Multiply;
    const [gradient, image] = [new Float64Array(cols), new Float64Array(rows)];
    transposed(state.r, gradient);
    const length = norm(gradient);
    if (length === 0) return { values: [], exact: true };
    const gram: Multiply = (v, into) => {
      multiply(v, image);
      transposed(image, into);
    };
    const noise = Math.max(1e-13 * length, 100 * Number.EPSILON * state.magnitude * state.residual);
    const { values, exact } = await probe(gram, gradient, true, noise, state.signal);
    const greatest = Math.max(0, ...values.map(([re]) => re));
    state.magnitude = Math.max(state.magnitude, Math.sqrt(greatest));
    return { values: values.map(([re]) => [Math.max(re, Number.EPSILON * greatest), 0]), exact };
  }
}

/** @param negligible An eigenvalue near 0 that holds less of the start is left out: rounding finds any kernel. */
async function probe(
  multiply: Multiply,
  start: Float64Array,
  symmetric: boolean,
  negligible: number,
  signal?: AbortSignal,
): Promise<{ values: Point[]; exact: boolean }> {
  const { values, shares, exact } = await ritzValues(
    multiply,
    start,
    Math.min(PROBE_STEPS, start.length),
    symmetric,
    signal,
  );
  if (!shares) return { values, exact };
  const length = norm(start);
  const floor = Math.min(...values.filter((_, k) => shares[k] * length > negligible).map(([re]) => Math.abs(re)));
  const top = Math.max(...values.map(([re]) => Math.abs(re)));
  return { values: values.filter(([re]) => Math.abs(re) >= Math.min(floor, top)), exact };
}
