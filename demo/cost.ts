/** Guesses, to within a factor of ten or so, how long a spec takes on two CPU cores. It never throws. */
import { type Draft, draftOf, listOf, nameOf, taskOf } from "./job.js";

/** Seconds for one unit of each kind of work, from timing the `cpu` back end. */
const SECONDS = {
  denseEntry: 1e-10,
  vectorEntry: 1e-9,
  sample: 2e-8,
  curvePoint: 2e-5,
  theoryPair: 2e-7,
  action: 2e-9,
  singularCube: 7e-9,
  eigenCube: 5e-8,
  eigenvalue: 1e-6,
  plantedRow: 2e-7,
  setUp: 0.02,
};
/** Beyond these, the library leaves the theory out, plants no instances, and refuses the sweep. */
const MOST = { theorySteps: 2000, plantedSide: 4096, sweepPoints: 10_000 };
const DEFAULT_RIVALS = 5;
const KEEPS_EVERY_STEP: unknown[] = ["gmres", "fitted"];

const positive = (value: unknown, otherwise = 1): number =>
  typeof value === "number" && value > 0 ? value : otherwise;

export function secondsFor({ sweep, ...spec }: Draft): number {
  const axes = Object.entries(draftOf(sweep)).map(([path, values]) => ({ path, values: listOf(values) }));
  if (axes.reduce((count, { values }) => count * Math.max(1, values.length), 1) > MOST.sweepPoints) return 0;
  let points: unknown[] = [spec];
  for (const { path, values } of axes) {
    const keys = path.match(/\w+/g) ?? [];
    points = points.flatMap((point) => values.map((value) => replaced(point, keys, value)));
  }
  return points.reduce<number>((sum, point) => sum + SECONDS.setUp + pointSeconds(draftOf(point)), 0);
}

function replaced(within: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(within)) return within.map((item, at) => (at === Number(key) ? replaced(item, rest, value) : item));
  const object: Draft = typeof within === "string" ? { name: within } : draftOf(within);
  return { ...object, [key]: replaced(object[key], rest, value) };
}

function pointSeconds(spec: Draft): number {
  switch (taskOf(spec)) {
    case "estimate":
      return estimateSeconds(spec);
    case "fit":
      return 2 * estimateSeconds({ ...spec, methods: [...KEEPS_EVERY_STEP, ...Array(DEFAULT_RIVALS)] });
    case "tune":
      // As if its few hundred candidates were sampled; an exact mean costs less.
      return 300 * estimateSeconds({ ...spec, methods: [spec.method] });
    case "spectrum":
      return positive(spec.instances, 8) * spectrumSeconds(draftOf(spec.problem));
    case "regret":
      return regretSeconds(spec);
    case "equilibrium":
      return equilibriumSeconds(spec);
    default:
      // `solve` has only the numbers in the link, and stops once it converges or stalls.
      return 0;
  }
}

/** The shorter and the longer side of the problem's matrix. */
export function sidesOf(problem: Draft): [number, number] {
  const rows = listOf(listOf(problem.matrices)[0]);
  const sides = [
    positive(problem.rows ?? problem.samples ?? problem.dim ?? rows.length),
    positive(problem.cols ?? problem.features ?? problem.dim ?? listOf(rows[0]).length),
  ];
  return [Math.min(...sides), Math.max(...sides)];
}

export function hasRandomEntries({ kind }: Draft): boolean {
  return kind === "bilinear" || kind === "least-squares" || kind === "iid";
}

/** For one instance. */
export function spectrumSeconds(problem: Draft): number {
  const [short, long] = sidesOf(problem);
  if (problem.kind === "iid" || problem.kind === "matrix") return short ** 3 * SECONDS.eigenCube;
  if (!hasRandomEntries(problem)) return short * SECONDS.eigenvalue;
  return short * long * (short * SECONDS.singularCube + SECONDS.sample);
}

function estimateSeconds(spec: Draft): number {
  const steps = positive(spec.steps, 50);
  const names = spec.methods === undefined ? Array(DEFAULT_RIVALS) : listOf(spec.methods).map(nameOf);
  const { length, product } = modelOf(spec, steps);
  const history = names.filter((name) => KEEPS_EVERY_STEP.includes(name)).length * steps * length;
  const step = names.length * (product + length * SECONDS.vectorEntry + SECONDS.sample) + history * SECONDS.denseEntry;
  const theory = steps > MOST.theorySteps ? 0 : steps * SECONDS.theoryPair;
  const instances = positive(spec.instances, 4096);
  const planted = plantedSeconds(spec, instances, steps * step);
  return steps * (instances * step + names.length * (SECONDS.curvePoint + theory)) + planted;
}

/** A planted instance is stepped as a plain one is, and weighed at a cost for each row. */
function plantedSeconds(spec: Draft, instances: number, stepping: number): number {
  const problem = draftOf(spec.problem);
  const [short] = sidesOf(problem);
  if (spec.tails === "off" || !hasRandomEntries(problem) || short > MOST.plantedSide) return 0;
  return positive(spec.tails, 2 * instances) * (stepping + short * SECONDS.plantedRow);
}

/** The length of the vectors that the engine works on, and the seconds for a product beyond those for a vector. */
function modelOf(spec: Draft, steps: number): { length: number; product: number } {
  const problem = draftOf(spec.problem);
  const [short, long] = sidesOf(problem);
  if (!hasRandomEntries(problem) && problem.kind !== "matrix") return { length: short, product: 0 };
  const isDense =
    spec.engine === "dense" || problem.kind === "matrix" || (problem.entries ?? "gaussian") !== "gaussian";
  if (isDense) return { length: short, product: short * long * (SECONDS.denseEntry + SECONDS.vectorEntry / steps) };
  if (problem.kind !== "iid") return { length: Math.min(short, 2 * steps), product: 0 };
  // A method on the Hamiltonian reaches every row of the reduced model.
  const onHamiltonian = /hamiltonian|polyak|nesterov|chebyshev|conjugate/.test(JSON.stringify(spec.methods ?? []));
  const length = onHamiltonian ? short : Math.min(short, 2 * steps);
  return { length, product: length * length * SECONDS.denseEntry };
}

function gridPoints(domain: unknown, grid: unknown): number {
  const axes = Math.max(1, listOf(domain).length);
  return positive(grid, [101, 41, 13, 7, 5][axes - 1] ?? 3) ** axes;
}

/** A round pays for every action, and for every operation of a formula. */
function roundSeconds(actions: number, formula: unknown): number {
  const operations = typeof formula === "string" ? formula.length / 40 : 0;
  return SECONDS.sample + actions * SECONDS.action * Math.max(1, operations);
}

function regretSeconds(spec: Draft): number {
  const table = listOf(draftOf(spec.losses).matrix);
  const actions = listOf(table[0]).length || gridPoints(spec.domain, spec.grid);
  const plays = positive(spec.runs, 1024) * positive(spec.rounds, table.length || 1024);
  return plays * (listOf(spec.learners).length || DEFAULT_RIVALS) * roundSeconds(actions, spec.losses);
}

function equilibriumSeconds({ payoff, x, y = x, grid, rounds, runs }: Draft): number {
  const table = listOf(draftOf(payoff).matrix);
  const actions =
    table.length + listOf(table[0]).length ||
    gridPoints(x, draftOf(grid).x ?? grid) + gridPoints(y, draftOf(grid).y ?? grid);
  // By default the library takes fewer runs as they get longer, down to four.
  return positive(runs, 4) * positive(rounds, 4096) * roundSeconds(actions, payoff);
}
