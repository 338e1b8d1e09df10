/** The table and the long form of an `equilibrium` result. */
import { formatNumber, formatShare } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import type { Strategy } from "../../math/games/strategy.js";
import { asNote, asVerdict, type Part, type Table } from "../presentation/parts.js";
import { reportWith } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import type { EquilibriumResult } from "./result.js";
import { type FilledEquilibriumSpec, PLAYERS } from "./spec.js";
import { axisColumns, gameLine, isTable, place, valueLine, worstCaseText } from "./wording.js";

export const equilibriumReport = reportWith<EquilibriumResult>({ setting, parts, records });

const SHOWN_POINTS = 6;

function setting({ spec }: EquilibriumResult): string {
  return `${gameLine(spec)}; ${spec.learner.label}, ${counted(spec.runs, "run")} of ${counted(spec.rounds, "round")}, seed ${spec.seed}`;
}

function parts({ spec, value, converged, strategies, pure, gap }: EquilibriumResult): Part[] {
  const best = pure.name ?? place(spec, "x", pure.x);
  const [mean, stderr] = [gap.mean, gap.stderr].map((curve) => curve[curve.length - 1]);
  const isMet = converged && spec.tolerance !== undefined;
  return [
    asVerdict(
      `${valueLine(value, spec)}${isMet ? ` That is within the tolerance of ${formatNumber(spec.tolerance, 2)}.` : ""}`,
    ),
    ...PLAYERS.map((player) => strategyTable(spec, player, strategies[player])),
    asNote(
      `The best single choice found for x is ${best}, with a worst case of ${worstCaseText(pure.worstCase, value)}. ` +
        `${spec.refine ? "Self-play gave the start" : "The strategies pool all runs"}; one run alone has a gap of ${formatNumber(mean)} ± ${formatNumber(stderr, 2)}` +
        `${isTable(spec) || spec.oracle ? "" : " on the grid"}.`,
    ),
  ];
}

function strategyTable(spec: FilledEquilibriumSpec, player: "x" | "y", { points, weights, names }: Strategy): Table {
  const order = [...weights.keys()].sort((a, b) => weights[b] - weights[a]);
  const rows = order
    .slice(0, SHOWN_POINTS)
    .map((at) => [names?.[at] ?? place(spec, player, points[at]), formatShare(weights[at])]);
  const rest = order.slice(SHOWN_POINTS);
  if (rest.length > 0)
    rows.push([counted(rest.length, "other"), formatShare(rest.reduce((sum, at) => sum + weights[at], 0))]);
  return { caption: "", head: [`${player} plays`, "share"], rows };
}

function* records({ spec, value, strategies, pure, gap }: EquilibriumResult): Iterable<Row[]> {
  const axes = axisColumns(spec, [strategies.x.points[0], strategies.y.points[0]]);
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
