/** How a task's result is shown, and the lines that all tasks share. */
import { formatCount, formatList, formatNumber, formatValue, printable } from "../../base/format.js";
import type { Row } from "../../io/csv.js";
import type { Result } from "../../runtime/result.js";
import { type Part, paragraphsOf, type Section, sectionOf } from "./parts.js";
import { paragraphs, wrap } from "./text.js";

export interface Report<Shown> {
  /** What a person reads, with its prose wrapped at `width` columns. */
  table(result: Shown, width: number): string;
  /** The long form, header first. It comes in blocks, as the whole can outgrow a string. */
  records(result: Shown): Iterable<Row[]>;
}

export interface TaskReport<Shown> extends Report<Shown> {
  /** The same for a page, without the setting and the warnings. */
  sections(result: Shown): Section[];
}

interface Contents<Shown> extends Pick<Report<Shown>, "records"> {
  /** What was run, in a line. */
  setting?(result: Shown): string;
  parts(result: Shown): Part[];
}

export function reportWith<Shown extends Result<unknown>>({
  setting,
  parts,
  records,
}: Contents<Shown>): TaskReport<Shown> {
  return {
    table: (result, width) =>
      paragraphs(
        `${setting ? `${wrap(setting(result), width)}\n` : ""}${printable(runLine(result))}`,
        ...paragraphsOf(parts(result), width),
        result.warnings.map((warning) => wrap(`Warning: ${warning}`, width, "  ")).join("\n"),
      ),
    sections: (result) => [sectionOf(parts(result))],
    records,
  };
}

export function problemSetting({ spec }: Result<{ problem: { kind: string }; seed: number }>): string {
  return `${problemLine(spec.problem)}, seed ${spec.seed}`;
}

export function problemLine({ kind, ...fields }: { kind: string }): string {
  const shown = (value: unknown): string => {
    if (typeof value === "string") return value;
    if (Array.isArray(value) && value.length <= 4 && value.every(Number.isFinite)) return `[${value.join(", ")}]`;
    if (Object.keys(Object(value)).join() === "file") return Object(value).file;
    if (Array.isArray(value))
      return value.length === 1 && typeof value[0] === "string" ? value[0] : `× ${formatCount(value.length)}`;
    return typeof value === "object" && value && "kind" in value
      ? problemLine(value as { kind: string })
      : formatValue(value);
  };
  const parameters = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name} ${shown(value)}`);
  return `${kind} (${parameters.join(", ")})`;
}

export function runLine({ run }: Result<unknown>): string {
  return `Ran in ${formatNumber(run.seconds)} s on ${run.backend}: ${run.device}`;
}

/** For a verdict on curves that the audit doubts. */
export function noWinner(labels: string[]): string {
  return `No winner is named, since rounding has changed the numbers of ${formatList(labels)}. See the warning.`;
}
