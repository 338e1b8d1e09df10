/** The account of a `solve` result, and its solution as rows. */
import { formatCount, formatNumber, printable } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import { type Report, runLine, warningLines } from "../presentation/report.js";
import { counted, paragraphs, wrap } from "../presentation/text.js";
import type { SolveResult } from "./result.js";

export const solveReport: Report<SolveResult> = { table, records };

const SHOWN = 6;

function table(result: SolveResult, width: number): string {
  const { spec, x, players, converged, residual, steps, matvecs, phases } = result;
  const target = phases.at(-1)?.on === "hamiltonian" ? ", on the Hamiltonian," : "";
  const vectors = Object.entries(players ?? { x }).map(([name, values]) => {
    const rest = values.length > SHOWN ? `, … (${formatCount(values.length)} in all)` : "";
    return wrap(
      `${name} = ${values
        .slice(0, SHOWN)
        .map((value) => formatNumber(value, 6))
        .join(", ")}${rest}`,
      width,
      "    ",
    );
  });
  return paragraphs(
    printable(runLine(result)),
    wrap(
      `${converged ? "Solved" : "Not solved"}: ${phases.at(-1)?.method ?? spec.method.name}${target} reached a relative residual of ` +
        `${formatNumber(residual)} in ${counted(steps, "step")} and ${counted(matvecs, "matvec")}.`,
      width,
    ),
    vectors.join("\n"),
    x.length > SHOWN ? "--out x.csv writes the whole solution." : "",
    warningLines(result, width),
  );
}

/** One column, so that the file can be given as `start`. */
function* records({ x }: SolveResult): Iterable<Row[]> {
  yield [["x"], ...x.map((value) => [value])];
}
