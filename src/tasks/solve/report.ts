/** The account of a `solve` result, and its solution as rows. */
import { formatCount, formatNumber } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { asVerdict, forTerminal, type Part } from "../presentation/parts.js";
import { reportWith } from "../presentation/report.js";
import { counted } from "../presentation/text.js";
import type { SolveResult } from "./result.js";

export const solveReport = reportWith<SolveResult>({ parts, records });

const SHOWN = 6;

function parts(result: SolveResult): Part[] {
  const { spec, x, players, converged, residual, steps, matvecs, phases } = result;
  const target = phases.at(-1)?.on === "hamiltonian" ? ", on the Hamiltonian," : "";
  const vectors = Object.entries(players ?? { x }).map(([name, values]): Part => {
    const shown = values.slice(0, SHOWN).map((value) => formatNumber(value, 6));
    const rest = values.length > SHOWN ? `, … (${formatCount(values.length)} in all)` : "";
    return { role: "note", text: `${name} = ${shown.join(", ")}${rest}`, indent: "    " };
  });
  return [
    asVerdict(
      `${converged ? "Solved" : "Not solved"}: ${phases.at(-1)?.method ?? spec.method.name}${target} reached a relative residual of ` +
        `${formatNumber(residual)} in ${counted(steps, "step")} and ${counted(matvecs, "matvec")}.`,
    ),
    ...vectors,
    forTerminal(x.length > SHOWN ? "--out x.csv writes the whole solution." : ""),
  ];
}

/** One column, so that the file can be given as `start`. */
function* records({ x }: SolveResult): Iterable<Row[]> {
  yield [["x"], ...x.map((value) => [value])];
}
