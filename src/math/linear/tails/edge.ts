/**
 * Plants one of a matrix's independent eigenvalues near the edge of their law. An eigenvalue has one or two coordinates,
 * and each has its own proposal:
 *
 *     a law on the line    the eigenvalue itself
 *     a list               its place in the list, which is sorted by modulus
 *     an ellipse           the angle over π, and if it is filled, 1 − radius²; both are uniform on (0, 1)
 */
import type { Draws } from "../../random/generator.js";
import type { Cloud, DiagonalEnsemble, Line, NormalEnsemble } from "../ensembles/ensemble.js";
import { type Degrees, LARGEST_OUTLIER } from "./ladder.js";
import { choicesOf, type Edge, type Planned } from "./planting.js";
import { cellsIn, logWeightAt, type Proposal, proposalOf, propose } from "./proposal.js";
import { logGamma } from "./special.js";

export type Drawn = DiagonalEnsemble | NormalEnsemble;

const PLAIN_SHARE = 0.25;
const CELLS = 256;
/** A proposal stays this far from an end, relative to it, so that each cell holds many f32. */
const RESOLVED = 2 ** -15;

export function spectrumOf(ensemble: Drawn): Line | Cloud {
  return ensemble.form === "diagonal" ? ensemble.line : ensemble.cloud;
}

export function listLength(list: (Line | Cloud) & { kind: "list" }): number {
  return "values" in list ? list.values.length : list.re.length;
}

/** About the least chance of the eigenvalues that carry the mean of a method with so many steps. */
export function rarestShare(law: Line | Cloud, steps: number): number {
  if (law.kind === "list") return 1 / listLength(law);
  if (law.kind === "exponential") return 0;
  if (law.kind === "ellipse") return law.a + law.b === 0 ? 1 : steps ** (law.filled ? -1.5 : -1);
  if (law.min === law.max) return 1;
  const [a, b] = law.kind === "beta" ? [law.a, law.b] : [1, 1];
  const beyond = (near: number, far: number): number =>
    Math.exp(logBetaDensity(jacobiEdge(near, far, steps), near + 1, far) + Math.log(1 / (near + far)));
  return Math.min(beyond(a, b), beyond(b, a));
}

function logBetaDensity(x: number, a: number, b: number): number {
  return (a - 1) * Math.log(x) + (b - 1) * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b);
}

/** Below this share of its interval, a beta law adds little to the mean of any polynomial of this degree. */
function jacobiEdge(a: number, b: number, degree: number): number {
  const [near, far] = [a, b].map((shape) => shape / (2 * degree + a + b));
  const root = Math.sqrt((1 - (near + far) ** 2) * (1 - (near - far) ** 2));
  return (2 * near * near) / (1 + near * near - far * far + root);
}

const logistic = (t: number): number => 1 / (1 + Math.exp(-t));
const logit = (x: number): number => Math.log(x / (1 - x));

/** Even in the logarithm of the distance from either end of (0, 1). */
function towardsEnds(low: number, high: number): (share: number) => number {
  return (share) => logistic(logit(low) - share * (logit(low) + logit(high)));
}

function intervalProposal(line: Line & { min: number; max: number }, degree: number): Proposal | undefined {
  const [a, b] = line.kind === "beta" ? [line.a, line.b] : [1, 1];
  const { min, max } = line;
  const width = max - min;
  const gap = (near: number, far: number, end: number): number =>
    Math.max(
      logistic(logit(jacobiEdge(near, far, degree)) - 3 * Math.sqrt(1 / near + 1 / far)),
      (RESOLVED * Math.max(end, RESOLVED)) / width,
    );
  const [low, high] = [gap(a, b, min), gap(b, a, max)];
  if (low + high >= 1) return undefined;
  const shareAt = towardsEnds(low, high);
  const logDensity = (x: number): number => logBetaDensity((x - min) / width, a, b) - Math.log(width);
  return proposalOf(CELLS, (share) => min + width * shareAt(share), logDensity);
}

/** Laguerre's polynomials of degree t live below 4t, and this adds three standard deviations to its root. */
const exponentialEnd = (degree: number): number => (2 * Math.sqrt(degree) + 3) ** 2;

function proposalsFor(law: Line | Cloud, { usual, most }: Degrees): (Proposal | undefined)[] {
  const nearest = Math.max(RESOLVED, 0.03 / most);
  switch (law.kind) {
    case "list": {
      const length = listLength(law);
      const shareAt = towardsEnds(0.4 / length, 0.4 / length);
      return [
        proposalOf(
          CELLS,
          (share) => Math.round(length * shareAt(share)),
          () => -Math.log(length),
        ),
      ];
    }
    case "ellipse": {
      const angle = proposalOf(CELLS, towardsEnds(nearest, nearest), () => 0);
      return law.filled
        ? [
            angle,
            proposalOf(
              CELLS,
              (share) => (nearest / most) ** (1 - share),
              () => 0,
            ),
          ]
        : [angle];
    }
    case "exponential": {
      // Even in the logarithm below 1, and in the root above.
      const [low, high] = [Math.log(nearest) / 2, Math.sqrt(Math.min(LARGEST_OUTLIER, exponentialEnd(most)))];
      return [
        proposalOf(
          CELLS,
          (share) => Math.log1p(Math.exp(low + share * (high - low))) ** 2,
          (x) => -x,
        ),
      ];
    }
    default:
      return [intervalProposal(law, usual + most)];
  }
}

/** Undefined where the law is too narrow for f32. */
export function edgeFor(law: Line | Cloud, degrees: Degrees): Planned<Edge> | undefined {
  const proposals = proposalsFor(law, degrees);
  if (!proposals.every((proposal): proposal is Proposal => !!proposal && cellsIn(proposal) > 0)) return undefined;
  const isCut = law.kind === "exponential" && exponentialEnd(degrees.most) > LARGEST_OUTLIER;
  const reach = isCut ? ((Math.sqrt(LARGEST_OUTLIER) - 3) / 2) ** 2 : degrees.most;
  return {
    planting: { kind: "edge", plainShare: PLAIN_SHARE, proposals },
    reach,
    farthest: law.kind === "exponential" ? propose(proposals[0], 1 - 1e-9) : 1,
    rate: 4,
  };
}

export function sortedByModulus(ensemble: Drawn): Drawn {
  if (ensemble.form === "diagonal") {
    const { line } = ensemble;
    if (line.kind !== "list") return ensemble;
    // Without a comparison, a typed array sorts ten times as fast.
    const order = line.values.some((x) => x < 0)
      ? (x: number, y: number): number => Math.abs(x) - Math.abs(y)
      : undefined;
    return { ...ensemble, line: { ...line, values: line.values.toSorted(order) } };
  }
  const { cloud } = ensemble;
  if (cloud.kind !== "list") return ensemble;
  const moduli = cloud.re.map((part, k) => Math.hypot(part, cloud.im[k]));
  const order = Array.from(moduli.keys()).sort((i, j) => moduli[i] - moduli[j]);
  const [re, im] = [cloud.re, cloud.im].map((parts) => Float64Array.from(order, (k) => parts[k]));
  return { ...ensemble, cloud: { ...cloud, re, im } };
}

/**
 * Replaces the first eigenvalue's coordinates, if this instance is planted, and gives the log weight. Any of the
 * eigenvalues might have been the planted one, so the weight is at most 1 / plainShare.
 * @param coordinates For each proposal, those of all the eigenvalues.
 */
export function plantEdge({ plainShare, proposals }: Edge, coordinates: Float64Array[], draws: Draws): number {
  const [choice, ...uniforms] = choicesOf(draws);
  if (choice >= plainShare)
    for (const [axis, proposal] of proposals.entries()) coordinates[axis][0] = propose(proposal, uniforms[axis]);
  const size = coordinates[0].length;
  // The sum is kept over exp(top), since a term can be beyond f64.
  let [top, sum] = [0, plainShare];
  for (let k = 0; k < size; k++) {
    let log = 0;
    for (let axis = 0; axis < proposals.length; axis++) log -= logWeightAt(proposals[axis], coordinates[axis][k]);
    if (log > top) [top, sum] = [log, sum * Math.exp(top - log)];
    sum += ((1 - plainShare) / size) * Math.exp(log - top);
  }
  return -top - Math.log(sum);
}

/** As [re, im]. */
export function eigenvalueAt(law: Line | Cloud, first: number, second = 0): [number, number] {
  if (law.kind === "list") {
    const index = Math.min(Math.floor(first), listLength(law) - 1);
    return "values" in law ? [law.values[index], 0] : [law.re[index], law.im[index]];
  }
  if (law.kind !== "ellipse") return [first, 0];
  const radius = Math.sqrt(1 - second);
  return [1 + law.a * radius * Math.cos(Math.PI * first), law.b * radius * Math.sin(Math.PI * first)];
}

/** From a uniform variate of variance 1. */
export function toUnitInterval(variate: number): number {
  return 0.5 + variate / Math.sqrt(12);
}
