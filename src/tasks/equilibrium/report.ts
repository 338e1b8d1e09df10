/** The table and the long form of an `equilibrium` result. */
import { formatCount, formatNumber, formatShare, printable } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { type Report, runLine, warningLines } from "../presentation/report.js";
import { columns, counted, paragraphs, wrap } from "../presentation/text.js";
import type { EquilibriumResult, Strategy } from "./result.js";
import { type FilledEquilibriumSpec, PLAYERS } from "./spec.js";

export const equilibriumReport: Report<EquilibriumResult> = { table, records };

const SHOWN_POINTS = 6;

function table(result: EquilibriumResult, width: number): string {
  const { spec, strategies, pure, gap } = result;
  const setting = `${spec.learner.label}, ${counted(spec.runs, "run")} of ${counted(spec.rounds, "round")}, seed ${spec.seed}`;
  const best = pure.name ?? place(spec, "x", pure.x);
  const [mean, stderr] = [gap.mean, gap.stderr].map((curve) => curve[curve.length - 1]);
  return paragraphs(
    `${wrap(`${gameLine(spec)}; ${setting}`, width)}\n${printable(runLine(result))}`,
    wrap(valueLine(result), width),
    ...PLAYERS.map((player) => columns(strategyRows(spec, player, strategies[player]))),
    wrap(
      `The best single choice found for x is ${best}, with a worst case of ${formatNumber(pure.worstCase, 5)}. ` +
        `The strategies pool all runs; one run alone has a gap of ${formatNumber(mean)} ± ${formatNumber(stderr, 2)}` +
        `${spec.grid ? " on the grid" : ""}.`,
      width,
    ),
    warningLines(result, width),
  );
}

export function gameLine({ payoff }: FilledEquilibriumSpec): string {
  if (typeof payoff !== "object")
    return `min over x, max over y of ${typeof payoff === "string" ? payoff : "a function"}`;
  if (payoff.kind) return `min over x, max over shifts y up to ${payoff.radius} of ${payoff.objective}`;
  return `min over rows x, max over columns y of ${payoff.file ?? "a matrix"}`;
}

export function valueLine({ value: { lower, upper, certified }, spec }: EquilibriumResult): string {
  const size = Math.max(Math.abs(lower), Math.abs(upper));
  const digits = Math.min(12, Math.max(4, 3 + Math.ceil(Math.log10(size / (upper - lower) || 1))));
  // Rounded outwards, so that the printed bounds hold too.
  const step = 10 ** (Math.ceil(Math.log10(size || 1)) - digits);
  const shown = (steps: number): number => Number((steps * step).toPrecision(digits));
  const bounds = `between ${shown(Math.floor(lower / step))} and ${shown(Math.ceil(upper / step))}`;
  const scope = !certified ? "on the grid only" : spec.grid ? "certified over the whole domain" : "certified";
  return `The value lies ${bounds} (a gap of ${formatNumber(upper - lower)}), ${scope}.`;
}

function place({ grid }: FilledEquilibriumSpec, player: "x" | "y", point: number[]): string {
  if (!grid) return `${player === "x" ? "row" : "column"} ${formatCount(point[0] + 1)}`;
  const coordinates = point.map((value) => Number(value.toPrecision(5))).join(", ");
  return point.length > 1 ? `(${coordinates})` : coordinates;
}

function strategyRows(
  spec: FilledEquilibriumSpec,
  player: "x" | "y",
  { points, weights, names }: Strategy,
): string[][] {
  const order = [...weights.keys()].sort((a, b) => weights[b] - weights[a]);
  const rows = order
    .slice(0, SHOWN_POINTS)
    .map((at) => [names?.[at] ?? place(spec, player, points[at]), formatShare(weights[at])]);
  const rest = order.slice(SHOWN_POINTS);
  if (rest.length > 0)
    rows.push([counted(rest.length, "other"), formatShare(rest.reduce((sum, at) => sum + weights[at], 0))]);
  return [[`${player} plays`, "share"], ...rows];
}

function* records({ spec, value, strategies, pure, gap }: EquilibriumResult): Iterable<Row[]> {
  const length = Math.max(...PLAYERS.map((player) => strategies[player].points[0].length));
  const axes = Array.from({ length }, (_, axis) => (spec.grid ? `axis${axis + 1}` : "index"));
  const at = (point: number[] = [], name?: string): Row => [
    name ?? null,
    ...axes.map((_, axis) => point[axis] ?? null),
  ];
  yield [
    ["metric", "statistic", "player", "round", "name", ...axes, "value"],
    ["value", "lower", null, spec.rounds, ...at(), value.lower],
    ["value", "upper", null, spec.rounds, ...at(), value.upper],
    ["pure", "worstCase", "x", null, ...at(pure.x, pure.name), pure.worstCase],
  ];
  for (const player of PLAYERS) {
    const { points, weights, names } = strategies[player];
    yield points.map((point, k) => ["strategy", "weight", player, spec.rounds, ...at(point, names?.[k]), weights[k]]);
  }
  for (const statistic of ["mean", "stderr"] as const) {
    yield gap.rounds.map((round, k) => ["gap", statistic, null, round, ...at(), gap[statistic][k]]);
  }
}
