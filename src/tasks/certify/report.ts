/** The table and the long form of a `certify` result. */
import type { Row } from "../../io/csv.js";
import { PLAYERS } from "../equilibrium/spec.js";
import { axisColumns, gameLine, place, valueLine } from "../equilibrium/wording.js";
import { asNote, asVerdict, type Part } from "../presentation/parts.js";
import { reportWith } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import type { CertifyResult } from "./result.js";

export const certifyReport = reportWith<CertifyResult>({
  setting: (result) => `${gameLine(result.spec)}; ${strategiesLine(result)}`,
  parts,
  records,
});

export function strategiesLine({ spec: { strategies } }: CertifyResult): string {
  return PLAYERS.map((player) => `${player} mixes ${counted(strategies[player].points.length, "point")}`).join(
    ", and ",
  );
}

function parts({ spec, value, replies }: CertifyResult): Part[] {
  const [x, y] = PLAYERS.map((player) => place(spec, player, replies[player]));
  return [
    asVerdict(valueLine(value, spec)),
    asNote(`The best reply of x is ${x}, which sets the lower bound. That of y is ${y}, which sets the upper.`),
  ];
}

function* records({ spec, value, replies }: CertifyResult): Iterable<Row[]> {
  const axes = axisColumns(spec, [replies.x, replies.y]);
  const at = (point: number[]): Row => axes.map((_, axis) => point[axis] ?? null);
  yield [
    ["metric", "statistic", "player", ...axes, "value"],
    ["value", "lower", "x", ...at(replies.x), value.lower],
    ["value", "upper", "y", ...at(replies.y), value.upper],
  ];
}
