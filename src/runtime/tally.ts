/** The sum of a job's finished ranges, which ranges those are, and where they ran. */
import * as z from "zod";
import { BACKENDS } from "../backends/backend.js";
import type { Range } from "../math/job.js";
import { type Summary, SummaryTotal } from "../math/statistics/summary.js";
import { findingsSchema, joinFindings } from "./audit/findings.js";

export const sourceSchema = z.object({
  backend: z.enum(BACKENDS),
  device: z.string(),
  audit: findingsSchema.optional(),
});
export type Source = z.output<typeof sourceSchema>;

export interface Execution extends Source {
  summary: Summary;
  warnings: string[];
}

/** Some ranges and their sum. */
export interface Part {
  ranges: Range[];
  summary: Summary;
  sources: Source[];
  warnings?: Iterable<string>;
}

const endOf = ({ first, count }: Range): number => first + count;

export class Tally implements Part {
  /** In order, with a gap between any two. */
  ranges: Range[] = [];
  readonly sources: Source[] = [];
  readonly warnings = new Set<string>();
  private readonly total: SummaryTotal;

  constructor(cells: number) {
    this.total = new SummaryTotal(cells);
  }

  /** Valid until the next `add`. */
  get summary(): Summary {
    return this.total.current;
  }

  /** One past the last instance that is done. */
  get end(): number {
    return endOf(this.ranges.at(-1) ?? { first: 0, count: 0 });
  }

  /** Leaves out a part with an instance that is already counted, and returns false. */
  add({ ranges, summary, sources, warnings = [] }: Part): boolean {
    const joined: Range[] = [];
    for (const { first, count } of [...this.ranges, ...ranges].sort((a, b) => a.first - b.first)) {
      const last = joined.at(-1);
      if (last && first < endOf(last)) return false;
      if (last && first === endOf(last)) last.count += count;
      else joined.push({ first, count });
    }
    this.ranges = joined;
    if (summary.instances > 0) this.total.add(summary);
    for (const warning of warnings) this.warnings.add(warning);
    for (const source of sources) {
      const known = this.sources.find(({ backend, device }) => backend === source.backend && device === source.device);
      if (known) known.audit = joinFindings([known.audit, source.audit]);
      else this.sources.push({ ...source });
    }
    return true;
  }

  clear(): void {
    this.ranges = [];
    this.total.clear();
  }

  missing(whole: Range): Range[] {
    const starts = [0, ...this.ranges.map(endOf)];
    const ends = [...this.ranges.map(({ first }) => first), Infinity];
    return starts
      .map((start, gap) => {
        const first = Math.max(start, whole.first);
        return { first, count: Math.min(ends[gap], endOf(whole)) - first };
      })
      .filter(({ count }) => count > 0);
  }

  /** Of mixed back ends it names one that works in f32, if there is one, since that sets the precision. */
  get execution(): Execution {
    const { backend } = this.sources.find((source) => source.backend !== "reference") ?? this.sources[0];
    const device = this.sources.map((source) => source.device).join("; ");
    const audit = joinFindings(this.sources.map((source) => source.audit));
    return { summary: this.summary, backend, device, audit, warnings: [...this.warnings] };
  }
}
