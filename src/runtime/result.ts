import manifest from "../../package.json" with { type: "json" };
import type { BackendName } from "../backends/backend.js";
import { formatCount } from "../base/format.js";
import { FORMAT } from "../base/spec/fields.js";
import type { Findings } from "./audit/findings.js";
import type { Source } from "./tally.js";

export const VERSION: string = manifest.version;

/** What every result has. */
export interface Result<Spec> {
  format: typeof FORMAT;
  /** With every default filled in. Running it again gives this result. */
  spec: Spec;
  run: {
    version: string;
    backend: BackendName;
    device: string;
    instances: number;
    /** The whole job: sampling, theory and statistics included. */
    seconds: number;
    /** How many instances were run again in f64, the largest relative difference, and the last step if they stopped early. */
    audit?: { instances: number; worst: number; until?: number };
    /** Only in a result of fewer instances than the spec asks for, from `soFar` or after Ctrl-C. */
    partial?: true;
  };
  warnings: string[];
}

export function resultHeader<Spec>(
  spec: Spec,
  execution: Source & { summary: { instances: number }; warnings?: string[] },
  began: number,
  warnings: string[],
): Result<Spec> {
  const { backend, device, summary, audit } = execution;
  const seconds = (performance.now() - began) / 1000;
  return {
    format: FORMAT,
    spec,
    run: {
      version: VERSION,
      backend,
      device,
      instances: summary.instances,
      seconds,
      ...(audit && { audit: auditLine(audit) }),
    },
    warnings: [...(execution.warnings ?? []), ...warnings],
  };
}

function auditLine({ instances, worst, until }: Findings): Result<object>["run"]["audit"] {
  // Further digits differ between JavaScript engines.
  return {
    instances: instances.length,
    worst: Math.min(Number.MAX_VALUE, Number(worst.toPrecision(3))),
    ...(until !== undefined && { until }),
  };
}

/** @param wanted The instances that the spec asks for. */
export function markedPartial<Shown extends Result<object>>(result: Shown, wanted: number): Shown {
  const { run, warnings } = result;
  if (run.instances === wanted) return result;
  const warning = `This result is partial: it has ${formatCount(run.instances)} of ${formatCount(wanted)} instances.`;
  return { ...result, run: { ...run, partial: true }, warnings: [warning, ...warnings] };
}
