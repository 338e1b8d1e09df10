/** A page that stands alone: it has no script, and loads nothing. */
import { formatCount } from "../base/format.js";
import { jsonText } from "../io/json-text.js";
import type { Result } from "../runtime/result.js";
import type { Theme } from "../tasks/presentation/theme.js";
import { FONT, legible } from "./words.js";

/** A user's matrix can be larger than a page should be. */
const LONGEST_LIST = 1000;

export function escaped(text: string): string {
  const lines = text.split("\n").map(legible).join("\n");
  return lines.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function sizeOf(value: unknown): number {
  return Array.isArray(value)
    ? value.reduce((sum, item) => sum + sizeOf(item), 0)
    : ArrayBuffer.isView(value)
      ? Object(value).length
      : 1;
}

function shown(_: string, value: unknown): unknown {
  if (typeof value === "function") return "(a function)";
  if (sizeOf(value) > LONGEST_LIST) return `(${formatCount(sizeOf(value))} values, left out here)`;
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

export interface Page {
  title: string;
  svg: string;
  /** Without the warnings. */
  table: string;
  theme: Theme;
}

export function pageOf({ spec, warnings, run }: Result<object>, { title, svg, table, theme }: Page): string {
  const items = warnings.map((warning) => `<li>${escaped(warning)}</li>\n`).join("");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escaped(title)}</title>
<style>
body { margin: 2rem auto; padding: 0 1rem; max-width: 60rem; background: ${theme.paper}; color: ${theme.ink}; font: 15px/1.5 ${FONT}; overflow-wrap: anywhere }
h2 { margin: 1.5rem 0 0.5rem; font-size: 1.1rem }
figure { margin: 0 }
figure > svg { max-width: 100%; height: auto }
pre { overflow-x: auto; font-size: 13px }
footer { color: ${theme.muted}; font-size: 13px }
</style>
</head>
<body>
<figure>${svg}</figure>
<h2>Table</h2>
<pre>${escaped(table)}</pre>
${items && `<h2>Warnings</h2>\n<ul>\n${items}</ul>`}
<h2>Spec</h2>
<pre>${escaped(jsonText(JSON.parse(JSON.stringify(spec, shown))))}</pre>
<footer>avgcase ${escaped(String(run.version))}</footer>
</body>
</html>
`;
}
