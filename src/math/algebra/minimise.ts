/** The least value of a function on the unit cube: a grid, and then Nelder–Mead from the grid's lowest hollows. */

/** Many points at once cost less than each by itself. Infinity marks a point that is not allowed. */
export type Objective = (points: number[][]) => Promise<number[]>;

export interface Found {
  point: number[];
  value: number;
}

export interface Search {
  /** Cells along each axis. */
  cells: number;
  /** How many hollows are followed down. */
  starts: number;
  /** A descent ends when its simplex is this small, or after this many rounds. */
  tolerance: number;
  rounds: number;
}

/** The middles of the cells, with the last coordinate changing fastest. */
export function gridOf(cells: number, dimension: number): number[][] {
  return Array.from({ length: cells ** dimension }, (_, index) =>
    Array.from(
      { length: dimension },
      (_, axis) => ((Math.floor(index / cells ** (dimension - 1 - axis)) % cells) + 0.5) / cells,
    ),
  );
}

/** @param hints Further points to descend from. */
export async function minimise(
  objective: Objective,
  dimension: number,
  search: Search,
  hints: number[][],
): Promise<{ best: Found; values: number[] }> {
  const grid = gridOf(search.cells, dimension);
  const values = await objective(grid);
  const hollows = hollowsOf(values, search.cells, dimension).slice(0, search.starts);
  let best: Found = { point: grid[hollows[0] ?? 0], value: values[hollows[0] ?? 0] };

  // The descents advance together, so that their points are evaluated together.
  let descents = [...hollows.map((index) => grid[index]), ...hints].map((start) => {
    const steps = descend(start, 1 / search.cells, search.tolerance);
    return { steps, next: steps.next() };
  });
  for (let round = 0; round < search.rounds && descents.length > 0; round++) {
    const points = descents.flatMap(({ next }) => next.value ?? []);
    const found = await objective(points);
    for (const [index, value] of found.entries()) if (value < best.value) best = { point: points[index], value };
    for (const descent of descents) descent.next = descent.steps.next(found.splice(0, descent.next.value?.length));
    descents = descents.filter(({ next }) => !next.done);
  }
  return { best, values };
}

/** The cells with no lower neighbour along an axis, the lowest first. */
function hollowsOf(values: number[], cells: number, dimension: number): number[] {
  const strides = Array.from({ length: dimension }, (_, axis) => cells ** axis);
  const isHollow = (index: number): boolean =>
    strides.every((stride) => {
      const at = Math.floor(index / stride) % cells;
      return (
        (at === 0 || values[index - stride] > values[index]) &&
        (at === cells - 1 || values[index + stride] >= values[index])
      );
    });
  return [...values.keys()]
    .filter((index) => values[index] < Infinity && isHollow(index))
    .sort((a, b) => values[a] - values[b]);
}

/** Yields points, and is sent their values. */
type Steps<Answer> = Generator<number[][], Answer, number[]>;

/** A simplex can go flat against a wall or in a valley, so a small fresh one follows it. */
function* descend(start: number[], size: number, tolerance: number): Steps<undefined> {
  const first = yield* nelderMead(start, size, Math.sqrt(size * tolerance));
  yield* nelderMead(first, size / 4, tolerance);
  return undefined;
}

function* nelderMead(start: number[], size: number, tolerance: number): Steps<number[]> {
  function* at(points: number[][]): Steps<Found[]> {
    const inside = points.map((point) => point.map((coordinate) => Math.min(1, Math.max(0, coordinate))));
    return (yield inside).map((value, k) => ({ point: inside[k], value }));
  }
  const between = (from: number[], to: number[], share: number): number[] =>
    from.map((x, i) => x + share * (to[i] - x));
  const corner = (axis: number): number[] => start.with(axis, start[axis] + (start[axis] < 0.5 ? size : -size));
  let simplex = yield* at([start, ...start.map((_, axis) => corner(axis))]);
  for (;;) {
    simplex.sort((a, b) => a.value - b.value || 0);
    const [[best], kept, worst] = [simplex, simplex.slice(0, -1), simplex[start.length]];
    if (simplex.every(({ point }) => point.every((x, i) => Math.abs(x - best.point[i]) <= tolerance)))
      return best.point;
    const centre = start.map((_, i) => kept.reduce((sum, { point }) => sum + point[i] / kept.length, 0));
    const [reflected] = yield* at([between(centre, worst.point, -1)]);
    if (reflected.value < best.value) {
      const [expanded] = yield* at([between(centre, worst.point, -2)]);
      simplex = [...kept, expanded.value < reflected.value ? expanded : reflected];
    } else if (reflected.value < kept[kept.length - 1].value) simplex = [...kept, reflected];
    else {
      const nearer = reflected.value < worst.value ? reflected : worst;
      const [contracted] = yield* at([between(centre, nearer.point, 0.5)]);
      simplex =
        contracted.value < nearer.value
          ? [...kept, contracted]
          : [best, ...(yield* at(simplex.slice(1).map(({ point }) => between(best.point, point, 0.5))))];
    }
  }
}
