/** The command line's tables and notes. They also stand in for the figures with a screen reader. */
import type { ReportSection, ReportTable } from "avgcase/plot";
import { element } from "../dom.js";
import { inPageWords } from "../wording.js";

function tableOf({ caption, head, rows }: ReportTable): HTMLElement {
  const heads = element("tr", {}, ...head.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map((row) => element("tr", {}, ...row.map((text) => element("td", {}, text))));
  const table = element("table", {}, element("thead", {}, heads), element("tbody", {}, ...body));
  // A wide table scrolls, which a keyboard must be able to do too. Its caption stays in place.
  const scroller = element(
    "div",
    { className: "scroller", tabIndex: 0, role: "group", ariaLabel: caption || head[0] },
    table,
  );
  return element("div", { className: "table" }, caption && element("p", { className: "hint" }, caption), scroller);
}

/** A sweep's sections have their verdicts with them. Any other's stands at the top of the page. */
export function sectionElements({ at, verdict, tables, notes }: ReportSection): HTMLElement[] {
  return [
    ...(at === undefined ? [] : [element("h3", {}, at), element("p", {}, inPageWords(verdict))]),
    element("div", { className: "tables" }, ...tables.map(tableOf)),
    ...notes.map((note) => element("p", { className: "hint" }, inPageWords(note))),
  ];
}

/** A line would otherwise break within 1e-16. */
export function withUnbrokenNumbers(text: string): (string | HTMLElement)[] {
  return text
    .split(/(-?[\d.]+e-\d+|-[\d.]+)/)
    .map((part, at) => (at % 2 ? element("span", { className: "unbroken" }, part) : part));
}

export function warningItems(warnings: string[]): HTMLElement[] {
  return warnings.map((text) => element("li", {}, inPageWords(text)));
}
