/**
 * A law to draw a number from in place of its own: equally likely cells, each uniform. It carries the ratio of the two
 * densities as a table, so the kernels need not know the true law. `shaders/tails/proposal.wgsl` mirrors this file.
 */

/**
 * Four f32 for each cell: where it begins, and a, b and c of log(true density / proposed density) = a + bξ + cξ², with ξ
 * from 0 to 1 across the cell. One more row has the end of the last cell.
 */
export type Proposal = Float32Array<ArrayBuffer>;

const ROW = 4;

/** @param knotAt Increases from 0 to 1. Knots that f32 cannot tell apart are merged. */
export function proposalOf(
  cells: number,
  knotAt: (share: number) => number,
  logDensity: (x: number) => number,
): Proposal {
  const knots = [...new Set(Float32Array.from({ length: cells + 1 }, (_, k) => knotAt(k / cells)))];
  const rows = knots.slice(1).flatMap((end, k) => {
    const width = end - knots[k];
    // Through the three Gauss points, so that the error has no mean.
    const offset = Math.sqrt(0.15);
    const [left, middle, right] = [-offset, 0, offset].map((place) => logDensity(knots[k] + width * (0.5 + place)));
    const [slope, curve] = [(right - left) / (2 * offset), (right - 2 * middle + left) / (2 * offset ** 2)];
    return [knots[k], Math.log(width * (knots.length - 1)) + middle - slope / 2 + curve / 4, slope - curve, curve];
  });
  return Float32Array.from([...rows, knots[knots.length - 1], 0, 0, 0]);
}

export function cellsIn(proposal: Proposal): number {
  return proposal.length / ROW - 1;
}

export function propose(proposal: Proposal, uniform: number): number {
  const place = uniform * cellsIn(proposal);
  const at = ROW * Math.floor(place);
  return proposal[at] + (place % 1) * (proposal[at + ROW] - proposal[at]);
}

/** log(true density / proposed density), which is infinite outside the cells. */
export function logWeightAt(proposal: Proposal, x: number): number {
  let [low, high] = [0, cellsIn(proposal)];
  if (x < proposal[0] || x > proposal[ROW * high]) return Infinity;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (x < proposal[ROW * middle]) high = middle;
    else low = middle;
  }
  const at = ROW * low;
  const across = (x - proposal[at]) / (proposal[at + ROW] - proposal[at]);
  return proposal[at + 1] + across * (proposal[at + 2] + across * proposal[at + 3]);
}
