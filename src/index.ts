/** The public API. Whatever is exported here is kept in every later release. */
import { callable, TASKS } from "./tasks/registry.js";

export type { BackendName, DeviceReport } from "./backends/backend.js";
export { devices, dispose } from "./backends/choose.js";
export { BackendError, InputError } from "./base/errors.js";
export type { DenseMatrix, Matrix, SparseMatrix } from "./base/matrix.js";
export { type LoadedMatrices, parseMatrices } from "./io/reading.js";
export { parseRanges } from "./math/expression/ranges.js";
export type { MethodSpec } from "./math/linear/methods/index.js";
export type { Curve } from "./math/linear/metrics.js";
export type { Random } from "./math/linear/problems/custom.js";
export type { ProblemSpec } from "./math/linear/problems/index.js";
export type { LearnerSpec } from "./math/online/learners.js";
export type { Options, Progress } from "./runtime/options.js";
export { type BenchOptions, bench } from "./tasks/bench/bench.js";
export type { Bench as BenchResult } from "./tasks/bench/measure.js";
export { asRule, type CatalogueEntry, listLearners, listMethods } from "./tasks/catalogue.js";
export type { CertifyResult } from "./tasks/certify/result.js";
export type { CertifySpec } from "./tasks/certify/spec.js";
export { merge, runShard, type Shard } from "./tasks/distributed.js";
export type { EquilibriumResult } from "./tasks/equilibrium/result.js";
export type { EquilibriumSpec } from "./tasks/equilibrium/spec.js";
export type { Comparison, EstimateResult, MethodResult } from "./tasks/estimate/result.js";
export type { EstimateSpec } from "./tasks/estimate/spec.js";
export type { FitResult } from "./tasks/fit/result.js";
export type { FitSpec } from "./tasks/fit/spec.js";
export {
  createLearner,
  type LearnerOptions,
  type Loss,
  type OnlineLearner,
  type Oracle,
  type OracleQuery,
} from "./tasks/learner/index.js";
export { run, type Spec, type TaskResult } from "./tasks/registry.js";
export type { Adversary, AdversaryQuery } from "./tasks/regret/adversary/types.js";
export type { LearnerResult, RegretResult } from "./tasks/regret/result.js";
export type { RegretSpec } from "./tasks/regret/spec.js";
export { type ReplayResult, replay } from "./tasks/replay/replay.js";
export type { SolveResult } from "./tasks/solve/result.js";
export type { SolveSpec } from "./tasks/solve/spec.js";
export type { SpectrumResult } from "./tasks/spectrum/result.js";
export type { SpectrumSpec } from "./tasks/spectrum/spec.js";
export type { SweepResult } from "./tasks/sweep/sweep.js";
export type { TuneResult } from "./tasks/tune/result.js";
export type { TuneSpec } from "./tasks/tune/spec.js";

/** Runs methods on random instances of a problem, and gives their distance to the solutions beside the theory. */
export const estimate = callable(TASKS.estimate);
/** Samples a problem's eigenvalues, beside its limit law. */
export const spectrum = callable(TASKS.spectrum);
/** Finds the fixed coefficients with the least mean dist² on a problem, and tries them on instances that it never saw. */
export const fit = callable(TASKS.fit);
/** Finds the best values of a method's or a rule's parameters on average, and tries them on instances that it never saw. */
export const tune = callable(TASKS.tune);
/** Solves A x = b, a bilinear game or F(x) = 0 in f64, and says why it stopped. */
export const solve = callable(TASKS.solve);
/** Runs online learners many times on a sequence of losses, and gives their regret beside its bound. */
export const regret = callable(TASKS.regret);
/** Solves min over x, max over y of a payoff to a tolerance, and bounds the game's value. */
export const equilibrium = callable(TASKS.equilibrium);
/** Bounds what two strategies from anywhere guarantee in a game, and gives the best replies to them. */
export const certify = callable(TASKS.certify);
