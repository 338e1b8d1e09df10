/** What a report says, as plain data. A terminal gets it as text, and a page as sections. */
import { columns, wrap } from "./text.js";

export interface Table {
  /** May be empty. */
  caption: string;
  head: string[];
  rows: string[][];
}

/** A report, or one point's of a sweep. */
export interface Section {
  /** The point of a sweep, as in "seed = 2". */
  at?: string;
  /** The outcome in a few sentences. It is empty where there is none, as for a single method. */
  verdict: string;
  tables: Table[];
  /** Further findings, and what the columns mean. */
  notes: string[];
}

/** `terminal` is for what makes sense only there, such as the flags that save a result. Empty text is left out. */
export type Part = Table | { role: "verdict" | "note" | "terminal"; text: string; indent?: string };

export const asVerdict = (text: string): Part => ({ role: "verdict", text });
export const asNote = (text: string): Part => ({ role: "note", text });
export const forTerminal = (text: string): Part => ({ role: "terminal", text });

export function paragraphsOf(parts: Part[], width: number): string[] {
  return parts.flatMap((part) =>
    "rows" in part
      ? [wrap(part.caption, width), columns([part.head, ...part.rows])]
      : wrap(part.text, width, part.indent),
  );
}

export function sectionOf(parts: Part[]): Section {
  const texts = (role: string): string[] =>
    parts.flatMap((part) => ("role" in part && part.role === role && part.text) || []);
  return { verdict: texts("verdict").join(" "), tables: parts.filter((part) => "rows" in part), notes: texts("note") };
}
