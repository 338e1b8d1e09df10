/** From each form of payoff to the two players' actions and losses. */

import { InputError } from "../../base/errors.js";
import { formatCount, formatList, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { type Pausable, withPauses } from "../../base/pause.js";
import type { NumberTable, Reading } from "../../base/reading.js";
import { Graph } from "../../math/expression/graph.js";
import type { Formula } from "../../math/expression/operations.js";
import { parseFormula } from "../../math/expression/parse.js";
import {
  type ActionSet,
  axisNames,
  ballOf,
  bindAxes,
  defaultGrid,
  gridOn,
  pointOf,
  tableActions,
} from "../../math/online/actions.js";
import type { Source } from "../../math/online/losses.js";
import { type Binding, compileProgram } from "../../math/online/program.js";
import { describePlay } from "./defined.js";
import type { Region } from "./expectation.js";
import { type CheckedSpec, type PayoffFunction, PLAYERS } from "./spec.js";

/** Every list here has x's entry and then y's. */
export interface Game {
  /** x loses the payoff, and y its negative. */
  sources: Source[];
  /** The payoff's place in the spec, and a pair of actions, for messages. */
  field: string;
  describe(x: number, y: number): string;
  grid?: { x: number; y: number };
  names?: (string[] | undefined)[];
  /** Where the payoff is known between the grid's points. */
  continuum?: Continuum;
}

export interface Continuum {
  losses: Formula[];
  regions: Region[];
}

export async function gameOf(spec: CheckedSpec, reading: Reading): Promise<Game> {
  const { payoff } = spec;
  if (typeof payoff !== "object") {
    const regions = PLAYERS.map((player) => regionOf(spec, player));
    if (typeof payoff === "string") return formulaGame(spec, regions, payoff);
    return withPauses(functionGame(spec, regions, payoff), reading.signal);
  }
  const { file, matrix, objective, radius } = payoff;
  const keys = Object.entries(payoff).flatMap(([key, value]) => (value === undefined ? [] : [key]));
  if (keys.length === 1 && (file || matrix)) {
    for (const key of ["x", "y", "grid"] as const) {
      if (spec[key]) throw new InputError(key, "a table's actions are its rows and columns, so leave this out");
    }
    const table = file ? await reading.table(file) : await withPauses(tableOf(matrix ?? []), reading.signal);
    return withPauses(tableGame(table, file ?? "payoff.matrix"), reading.signal);
  }
  if (keys.length !== 3 || !payoff.kind || objective === undefined || !radius) {
    const expected = 'expected file alone, matrix alone, or kind "robust" with objective and radius';
    throw new InputError("payoff", `${expected}, got ${formatList(keys) || "no keys"}`);
  }
  if (spec.y)
    throw new InputError("y", "in a robust game y is the shift, which payoff.radius bounds, so leave this out");
  const own = regionOf(spec, "x");
  const shifts = regionOf({ y: own.box.map(() => [-radius, radius]) }, "y");
  return formulaGame(spec, [own, { ...shifts, radius }], objective);
}

function regionOf(domains: Pick<CheckedSpec, "x" | "y">, player: "x" | "y"): Region {
  const box = domains[player];
  if (!box) throw new InputError(player, "missing; expected [low, high] for each axis, such as [[-1, 1]]");
  return { box, names: box.map((_, axis) => `${player}${axis + 1}`) };
}

function gridsOf({ grid }: CheckedSpec, regions: Region[]): Pick<Game, "grid" | "describe"> & { sets: ActionSet[] } {
  const isPair = typeof grid === "object";
  const points = PLAYERS.map((player, at) => (isPair ? grid[player] : grid) ?? defaultGrid(regions[at].box.length));
  const sets = regions.map(({ box, radius }, at) => {
    const field = isPair ? `grid.${PLAYERS[at]}` : "grid";
    return radius ? ballOf(radius, box.length, points[at], field) : gridOn(box, points[at], field);
  });
  return {
    sets,
    grid: { x: points[0], y: points[1] },
    describe: (x, y) => describePlay(pointOf(sets[0], x), pointOf(sets[1], y), regions[1].radius !== undefined),
  };
}

function formulaGame(spec: CheckedSpec, regions: Region[], text: string): Game {
  const shifted = regions[1].radius !== undefined;
  const field = shifted ? "payoff.objective" : "payoff";
  const spellings = (shifted ? ["x"] : PLAYERS).flatMap((player, at) =>
    axisNames(player, regions[at].box.length).flat(),
  );
  const graph = new Graph();
  const root = graph.include(parseFormula(text, spellings, field), (spelling) => {
    const name = spelling.length === 1 ? `${spelling}1` : spelling;
    return shifted
      ? graph.binary("add", graph.variable(name), graph.variable(`y${name.slice(1)}`))
      : graph.variable(name);
  });
  const losses = [root, graph.add({ kind: "unary", name: "negate", a: root })].map((node) => graph.extract(node));
  const { sets, ...grids } = gridsOf(spec, regions);
  const sources = sets.map((set, own) => ({
    set,
    rows: sets[1 - own].actions.count,
    losses: compileProgram(losses[own], bindPlayers(own, sets)),
  }));
  return { ...grids, field, sources, continuum: { losses, regions } };
}

/** A player's own actions are the columns of its losses, and the opponent's the rows. */
export function bindPlayers(own: number, sets: ActionSet[]): Record<string, Binding> {
  return { ...bindAxes(PLAYERS[own], sets[own], "column"), ...bindAxes(PLAYERS[1 - own], sets[1 - own], "row") };
}

function* functionGame(spec: CheckedSpec, regions: Region[], payoff: PayoffFunction): Pausable<Game> {
  const { sets, ...grids } = gridsOf(spec, regions);
  const [rows, cols] = sets.map(({ actions }) => actions.count);
  if (rows * cols > LIMITS.tableEntries) {
    const axes = regions.map(({ box }) => box.length);
    const most = Math.min(LIMITS.tableEntries ** (1 / (axes[0] + axes[1])), LIMITS.actions ** (1 / Math.max(...axes)));
    const fitting = Math.floor(most + 1e-9);
    throw new InputError(
      "grid",
      `a function is tabulated, at up to ${formatCount(LIMITS.tableEntries)} pairs of points, got ${formatCount(rows * cols)}; ` +
        `${formatCount(fitting)} points on each axis would fit, and a formula needs no table`,
    );
  }
  const values = new Float64Array(rows * cols);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) {
      const value = payoff(pointOf(sets[0], i), pointOf(sets[1], j));
      if (typeof value !== "number") {
        throw new InputError("payoff", `must return a number, got ${formatValue(value)} at ${grids.describe(i, j)}`);
      }
      values[i * cols + j] = value;
    }
    yield;
  }
  return { ...grids, field: "payoff", sources: yield* sourcesOf(values, sets) };
}

function* tableOf(matrix: ArrayLike<number>[]): Pausable<NumberTable> {
  const [rows, cols] = [matrix.length, Object(matrix[0]).length ?? 0];
  refuseLargeTable(rows, cols, "payoff.matrix");
  const values = new Float64Array(rows * cols);
  for (const [i, row] of matrix.entries()) {
    const field = `payoff.matrix[${i}]`;
    if (typeof row !== "object" || !row?.length) throw new InputError(field, "expected a list of at least one number");
    if (row.length !== cols) throw new InputError(field, `has ${row.length} entries, but the first row has ${cols}`);
    for (let j = 0; j < cols; j++) {
      if (!Number.isFinite(row[j]))
        throw new InputError(`${field}[${j}]`, `expected a finite number, got ${formatValue(row[j])}`);
    }
    values.set(row, i * cols);
    yield;
  }
  return { rows, cols, values };
}

function refuseLargeTable(rows: number, cols: number, field: string): void {
  if (Math.max(rows, cols) <= LIMITS.actions && rows * cols <= LIMITS.tableEntries) return;
  throw new InputError(
    field,
    `a table may have ${formatCount(LIMITS.tableEntries)} entries and ${formatCount(LIMITS.actions)} on a side, ` +
      `got ${formatCount(rows)} × ${formatCount(cols)}`,
  );
}

function* tableGame({ rows, cols, values, rowNames, colNames }: NumberTable, field: string): Pausable<Game> {
  refuseLargeTable(rows, cols, field);
  return {
    field,
    sources: yield* sourcesOf(values, [tableActions(rows), tableActions(cols)]),
    names: [rowNames, colNames],
    describe: (x, y) => `row ${x + 1}, column ${y + 1}`,
  };
}

/** @param payoffs A row for each action of x. */
function* sourcesOf(payoffs: Float64Array, sets: ActionSet[]): Pausable<Source[]> {
  const [rows, cols] = sets.map(({ actions }) => actions.count);
  const [transposed, negated] = [new Float64Array(payoffs.length), new Float64Array(payoffs.length)];
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) {
      transposed[j * rows + i] = payoffs[i * cols + j];
      negated[i * cols + j] = -payoffs[i * cols + j];
    }
    yield;
  }
  return [
    { set: sets[0], rows: cols, losses: { kind: "table", values: transposed } },
    { set: sets[1], rows, losses: { kind: "table", values: negated } },
  ];
}
