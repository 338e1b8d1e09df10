/** The verdict, the figures, the tables and the warnings of the latest result. */
import type { TaskResult } from "avgcase";
import { type ReportSection, toReport } from "avgcase/plot";
import { byId } from "../dom.js";
import { formatCount } from "../format.js";
import { type Draft, filledIn, type Job, taskOf, textOf, uploadInUse } from "../job.js";
import { inPageWords } from "../wording.js";
import { choicesFor } from "./choices.js";
import { Colours } from "./colours.js";
import { offerResult } from "./exports.js";
import { Figure } from "./figure.js";
import { sectionElements, warningItems, withUnbrokenNumbers } from "./report.js";
import { Spectrum } from "./spectrum.js";

/** A longer sweep has the rest in its CSV. */
const MOST_SECTIONS = 100;

export class Results {
  private readonly first = new Figure(byId("first"));
  private readonly second = new Figure(byId("second"));
  private readonly spectrum = new Spectrum(this.second);
  private readonly colours = new Colours();
  private layout?: string;

  reserveColours(spec: Draft): void {
    this.colours.reserve(spec);
  }

  /** What is on show belongs to an earlier job. It stays, faded, if the next result is of its kind. */
  outdate(job: Job): void {
    const layout = textOf([taskOf(job.spec), job.spec.sweep === undefined]);
    if (layout !== this.layout) this.clear();
    this.layout = layout;
    byId("result").dataset.task = taskOf(job.spec);
    this.first.fade();
    this.spectrum.outdate(job);
    for (const id of ["verdict", "numbers"]) byId(id).classList.add("stale");
    offerResult(undefined);
  }

  begin(job: Job): void {
    if (job.spec.sweep === undefined && ["estimate", "fit"].includes(taskOf(job.spec))) this.spectrum.follow(job);
  }

  /** No result will follow. */
  halt(): void {
    this.spectrum.halt();
  }

  /** @param isLast Whether a partial result is the one that stays. Until then its warnings would flicker. */
  show(given: TaskResult, job: Job, isLast = !given.run.partial): void {
    // A small file reaches the library as numbers, without its reader's notes.
    const result = { ...given, warnings: [...new Set([...given.warnings, ...(uploadInUse(job)?.warnings ?? [])])] };
    const filled = filledIn(result);
    const sections = toReport(result);
    this.first.show(result, { ...choicesFor(job.spec, filled), order: this.colours.orderFor(filled) });
    byId("verdict").replaceChildren(...withUnbrokenNumbers(verdictOf(result, sections)));
    byId("table").replaceChildren(...sections.slice(0, MOST_SECTIONS).flatMap(sectionElements));
    byId("warnings").replaceChildren(...warningItems(isLast ? result.warnings : []));
    for (const id of ["verdict", "numbers"]) byId(id).classList.remove("stale");
    offerResult(result, [this.first, this.second]);
  }

  clear(): void {
    this.spectrum.clear();
    this.first.clear();
    for (const id of ["verdict", "table", "warnings"]) byId(id).replaceChildren();
    offerResult(undefined);
  }
}

function verdictOf(result: TaskResult, sections: ReportSection[]): string {
  if ("points" in result) {
    const shown = sections.length > MOST_SECTIONS ? `The first ${MOST_SECTIONS} have their` : "Each has its";
    return `A sweep of ${formatCount(sections.length)} point${sections.length === 1 ? "" : "s"}. ${shown} verdict below.`;
  }
  const [{ verdict }] = sections;
  if (!verdict) return "Nothing is compared: it takes two methods, and a few instances, to name a winner.";
  return `${result.run.partial ? "So far: " : ""}${inPageWords(verdict)}`;
}
