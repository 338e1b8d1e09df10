/** From a `regret` spec to numbers: checks it, reads its losses, tunes its learners, and makes the job. */

import { withPauses } from "../../base/pause.js";
import type { Reading } from "../../base/reading.js";
import { check } from "../../base/spec/check.js";
import { distinctLabels } from "../../base/spec/fields.js";
import { type RegretJob, regretJob } from "../../math/online/job.js";
import { type LearnerObject, learnerObject, ruleOf, scaleOf } from "../../math/online/learners.js";
import { type Bound, boundOf } from "./bound.js";
import { type Guess, guessOf } from "./guess.js";
import { type Sequence, sequenceOf } from "./sequence.js";
import { type FilledRegretSpec, regretSchema } from "./spec.js";

export interface RegretPlan {
  spec: FilledRegretSpec;
  sequence: Sequence;
  job: RegretJob;
  bounds: (Bound | undefined)[];
}

const ON_A_TABLE: LearnerObject["name"][] = ["ftpl", "optimistic-ftpl", "ftl", "hedge"];
const ON_A_BOX: LearnerObject["name"][] = [...ON_A_TABLE, "gradient"];

export async function planRegret(input: unknown, reading: Reading): Promise<RegretPlan> {
  const spec = check(regretSchema, input);
  const sequence = await sequenceOf(spec, reading);
  const { set, rows: rounds, steepness, unit } = sequence;
  const given = (spec.learners ?? (set.actions.shape ? ON_A_BOX : ON_A_TABLE)).map(learnerObject);
  const labels = distinctLabels(given);
  const guesses: Guess[] = [];
  for (const [index, learner] of given.entries()) {
    guesses.push(
      learner.name === "optimistic-ftpl"
        ? await withPauses(guessOf(learner.guess, sequence, `learners[${index}].guess`), reading.signal)
        : { guess: "none", error: steepness },
    );
  }
  const tuned = given.map((learner, index) => {
    const setting = { set, rounds, losses: steepness, field: `learners[${index}]` };
    const { guess, error } = guesses[index];
    const scale = scaleOf(learner, setting, error.slope * Math.sqrt(rounds));
    return {
      filled: { ...learner, label: labels[index], ...(learner.name === "ftl" ? {} : { scale }) },
      rule: ruleOf(learner, scale, setting, unit, guess),
      bound: boundOf(learner, scale, setting, error),
    };
  });
  const rules = tuned.map(({ rule }) => rule);
  return {
    spec: { ...spec, ...sequence.filled, rounds, learners: tuned.map(({ filled }) => filled) },
    sequence,
    job: regretJob({ seed: spec.seed, rounds, actions: set.actions, losses: sequence.scaled, rules }),
    bounds: tuned.map(({ bound }) => bound),
  };
}
