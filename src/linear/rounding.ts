/** Which of an `estimate`'s curves rounding in f32 has changed, and what to do about it. */
import type { Doubt } from "../audit/findings.js";
import { doubtWarnings, roundingFrom } from "../audit/warnings.js";
import type { Execution } from "../tally.js";
import type { Plan } from "./plan.js";
import type { MethodResult } from "./result.js";

/** A step that shrinks dist² by more than this leaves only a few digits of an f32. */
const F32_CONTRACTION = 1e-12;

/** Marks the methods that are in doubt, and gives the warnings. */
export function markRounding({ job, problem }: Plan, { backend, audit }: Execution, methods: MethodResult[]): string[] {
  if (backend === "reference") return [];
  const hasF64 = (subject: number): boolean => job.methods[subject].kind === "adaptive";
  const audited = audit ? (audit.until ?? job.steps) : 0;
  const doubts = [...(audit?.doubts ?? [])];
  for (const [subject, method] of methods.entries()) {
    if (backend !== "cpu" || !hasF64(subject)) doubts.push(...contractionAfter(audited, method, subject));
    Object.assign(method, roundingFrom(doubts, subject));
  }
  const cpuWillDo = backend === "webgpu" && doubts.every(({ subject }) => hasF64(subject));
  const remedy = `Use backend ${cpuWillDo ? "cpu, which runs such methods" : "reference, which works"} in f64.`;
  const labels = methods.map(({ label }) => label);
  return [...doubtWarnings(doubts, labels, "step", remedy), ...(problem.f32Warning ? [problem.f32Warning] : [])];
}

/** For the steps that the audit did not reach, this is the one sign that costs nothing. */
function contractionAfter(audited: number, { dist2: { median } }: MethodResult, subject: number): Doubt[] {
  const from = median.findIndex((value, t) => t > audited && !!value && value < F32_CONTRACTION * (median[t - 1] ?? 0));
  return from < 0 ? [] : [{ subject, quantity: "dist", from, explained: true }];
}
