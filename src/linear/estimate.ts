import { NO_FILES, type Reading } from "../io/reading.js";
import { checkSamplingOptions, type Options, type SamplingOptions } from "../options.js";
import { resultHeader } from "../result.js";
import { complete, type Prepared } from "../sampling.js";
import { comparisonsOf } from "./compare.js";
import { methodResult } from "./curves.js";
import { type Plan, planEstimate } from "./plan.js";
import { precisionWarnings, shortfalls } from "./precision.js";
import type { EstimateResult } from "./result.js";
import { markRounding } from "./rounding.js";
import type { EstimateSpec } from "./spec.js";
import { type MethodTheory, theoryOf } from "./theory.js";
import { estimateWarnings } from "./warnings.js";

export async function estimate(
  spec: EstimateSpec,
  options: SamplingOptions<EstimateResult>,
  reading: Reading,
): Promise<EstimateResult> {
  const began = performance.now();
  checkSamplingOptions(options);
  return complete(await prepareEstimate(spec, reading), options, { began });
}

export async function prepareEstimate(spec: unknown, reading = NO_FILES): Promise<Prepared<EstimateResult>> {
  return preparePlan(await planEstimate(spec, reading));
}

export function estimatePlan(plan: Plan, options: Options<EstimateResult>, began: number): Promise<EstimateResult> {
  return complete(preparePlan(plan), options, { began });
}

function preparePlan(plan: Plan): Prepared<EstimateResult> {
  const { spec, job, problem } = plan;
  let known: MethodTheory[] | undefined;
  function theories(): MethodTheory[] {
    known ??= job.methods.map((method) => theoryOf(problem, method));
    return known;
  }
  const { chunks } = problem;
  return {
    spec,
    job,
    instances: spec.instances,
    chunks: chunks && {
      chunk: chunks.chunk,
      jobOf: async (range) => ({ ...job, ensemble: await chunks.ensembleOf(range) }),
    },
    meanwhile: theories,
    isEnough: spec.precision === undefined ? undefined : (summary): boolean => shortfalls(plan, summary).length === 0,
    async finish(execution, began): Promise<EstimateResult> {
      const { summary } = execution;
      const methods = theories().map((theory, index) => methodResult(plan, summary, index, theory));
      const warnings = [...markRounding(plan, execution, methods), ...estimateWarnings(plan, summary, methods)];
      const header = resultHeader(spec, execution, began, [...precisionWarnings(plan, summary), ...warnings]);
      const comparisons = spec.compare && { comparisons: comparisonsOf(plan, summary) };
      return {
        ...header,
        run: { ...header.run, engine: spec.engine, tails: summary.weighted?.instances ?? 0 },
        methods,
        ...comparisons,
      };
    },
  };
}
