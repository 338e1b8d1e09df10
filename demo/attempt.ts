/**
 * What runs of a job. A ticked method that the library refuses for this problem sits out, and keeps its tick for the
 * next one. A spec from a link or the editor runs as it is written.
 */
import { type Draft, type Failure, hasRows, isDraft, type Job, listOf, nameOf } from "./job.js";

const METHOD = /^methods\[(\d+)\]/;
/** A fault in one of these is the user's to mend. */
const USERS_OWN = ["rule", "momentum", "fitted"];

export class Attempt {
  /** By place in the job's methods, why one sits out. */
  private readonly refusals = new Map<number, string>();

  constructor(readonly job: Job) {}

  get spec(): Draft {
    const { spec, source } = this.job;
    if (source !== "control" || !Array.isArray(spec.methods)) return spec;
    const methods = this.places().map((at) => listOf(spec.methods)[at]);
    if (hasRows(spec)) return { ...spec, methods };
    // The controls of these two are out of sight.
    const metrics = listOf(spec.metrics).includes("loss") ? undefined : spec.metrics;
    return {
      ...spec,
      metrics,
      methods: methods.map((method) => (isDraft(method) ? { ...method, batch: undefined } : method)),
    };
  }

  /** Why the method of this name sits out, if it does. */
  refusalOf(name: string): string | undefined {
    return this.refusals.get(listOf(this.job.spec.methods).map(nameOf).indexOf(name));
  }

  /** The failure with its method's place in the job, and not in what ran. */
  located({ field, reason }: Failure): Failure {
    const places = this.places();
    return { field: field?.replace(METHOD, (_, at) => `methods[${places[at] ?? at}]`), reason };
  }

  /** @returns Whether that method now sits out, so that another try is worth it. */
  excuse({ field = "", reason }: Failure): boolean {
    const { spec, source } = this.job;
    const at = Number(METHOD.exec(field)?.[1]);
    const method = listOf(spec.methods)[at];
    const mayGo = source === "control" && spec.sweep === undefined && this.places().length > 1;
    if (!mayGo || !method || USERS_OWN.includes(nameOf(method))) return false;
    this.refusals.set(at, reason);
    return true;
  }

  private places(): number[] {
    return [...listOf(this.job.spec.methods).keys()].filter((at) => !this.refusals.has(at));
  }
}
