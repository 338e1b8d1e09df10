/** The audit of `regret` and `equilibrium`. Where two actions are within rounding of each other, either may be played. */
import { least } from "../../backends/reference/learner.js";
import { learn, selfPlay } from "../../backends/reference/online.js";
import type { Pausable } from "../../base/pause.js";
import type { EquilibriumJob, RegretJob } from "../../math/online/job.js";
import { noDraws } from "../../math/online/losses.js";
import { rowReader } from "../../math/online/program.js";
import { Draws } from "../../math/random/generator.js";
import {
  type Auditor,
  type Budget,
  type Comparison,
  describeFault,
  F32_ROUNDOFF,
  type Judge,
  joinComparisons,
  MATERIAL,
} from "./auditor.js";
import { roundCost } from "./costs.js";
import type { Doubt } from "./findings.js";
import { formulaErrors } from "./formula-error.js";
import { LOSS_ROUNDING, WaryLearner } from "./wary-learner.js";

/** A cell, and how far from its f64 value it may lie. */
interface Expected {
  cell: number;
  what: string;
  round: number;
  value: number;
  rounding: number;
  ties: number;
  /** What a difference is measured against, where the value itself is smaller. */
  scale: number;
}

type Expect = (followsFormulas: boolean) => Pausable<Expected[]>;

/** A difference that a well-behaved formula could not cause is put down to f32 if this formula's rounding covers it. */
function* compare(
  cells: Float32Array,
  usual: Expected[],
  expect: Expect,
  about: Pick<Doubt, "subject" | "quantity">,
): Pausable<Comparison> {
  const apart = ({ cell, value }: Expected): number => Math.abs(cells[2 * cell] - value);
  const relative = (one: Expected): number => apart(one) / Math.max(one.scale, Math.abs(one.value));
  const isOver = (one: Expected): boolean => !(apart(one) <= one.rounding + one.ties);
  const worst = Math.max(0, ...usual.filter((one) => one.ties === 0 || isOver(one)).map(relative));
  if (!usual.some(isOver)) return { worst, doubts: [] };
  const wide = yield* expect(true);
  const wrong = wide.find(isOver);
  if (wrong) {
    const fault = describeFault(`${wrong.what} in round ${wrong.round}`, cells[2 * wrong.cell], wrong.value);
    return { worst, doubts: [{ ...about, from: wrong.round, explained: false }], fault };
  }
  // A little more rounding may flip a near tie, and so change one run, though not the law of the runs.
  const misled = usual.find(
    (one, at) => isOver(one) && relative(one) > MATERIAL && wide[at].rounding > MATERIAL * one.scale,
  );
  return { worst, doubts: misled ? [{ ...about, from: misled.round, explained: true }] : [] };
}

export function regretAuditor({ seed, actions, losses, rules, rounds, recorded }: RegretJob, budget: Budget): Auditor {
  const players = rules.map((rule) => ({ actions, losses, rule }));
  // Each record also probes the play eight times.
  const costOf = (until: number): number =>
    players.reduce((sum, player) => sum + roundCost(player), 0) *
    (until + 4 * recorded.filter((round) => round <= until).length);
  const extent = budget.extentOf(costOf, rounds);
  const compared = recorded.filter((round) => round <= (extent.until ?? rounds));

  function* expected(index: number, subject: number, followsFormulas: boolean): Pausable<Expected[]> {
    budget.spend(costOf(extent.until ?? rounds) / rules.length);
    const learner = new WaryLearner(players[subject], new Draws(seed, index), followsFormulas);
    const values = yield* learn(learner, compared);
    return compared.flatMap((round, record) => {
      const cell = 2 * (subject * recorded.length + record);
      const [regret, stability] = values.slice(2 * record);
      const whose = `of learners[${subject}]`;
      return [
        { ...learner.allowances[round], cell, what: `the regret ${whose}`, round, value: regret, scale: 1 },
        {
          rounding: LOSS_ROUNDING,
          ties: learner.probeTies[record],
          cell: cell + 1,
          what: `the stability ${whose}`,
          round,
          value: stability,
          scale: 1,
        },
      ];
    });
  }
  function* rerun(index: number): Pausable<Judge> {
    const usual: Expected[][] = [];
    for (const subject of rules.keys()) usual.push(yield* expected(index, subject, false));
    return function* (cells): Pausable<Comparison> {
      const parts: Comparison[] = [];
      for (const subject of rules.keys()) {
        const expect: Expect = (followsFormulas) => expected(index, subject, followsFormulas);
        parts.push(yield* compare(cells, usual[subject], expect, { subject, quantity: "regret" }));
      }
      return joinComparisons(parts);
    };
  }
  return { ...extent, rerun };
}

/** Each player's losses follow the other's plays, so after a near tie two runs have nothing to do with each other. */
export function equilibriumAuditor(job: EquilibriumJob, budget: Budget): Auditor {
  const { seed, players, rounds, recorded } = job;
  const costOf = (until: number): number => until * (roundCost(players[0]) + roundCost(players[1]));
  const extent = budget.extentOf(costOf, rounds);
  const compared = recorded.filter((round) => round <= (extent.until ?? rounds));
  const about = { subject: 0, quantity: "gap" } as const;

  function* expected(index: number, followsFormulas: boolean): Pausable<Expected[]> {
    budget.spend(costOf(extent.until ?? rounds));
    const [x, y] = players.map((player) => new WaryLearner(player, new Draws(seed, index), followsFormulas));
    const gaps = yield* selfPlay(x, y, compared);
    return compared.map((round, cell) => {
      const [ofX, ofY] = [x.allowances[round], y.allowances[round]];
      const [rounding, ties] = [(ofX.rounding + ofY.rounding) / round, ofX.hasTied || ofY.hasTied ? Infinity : 0];
      return { cell, what: "the gap", round, value: gaps[cell], rounding, ties, scale: 1 / round };
    });
  }
  function* rerun(index: number): Pausable<Judge> {
    const usual = yield* expected(index, false);
    return function* (cells): Pausable<Comparison> {
      const early = yield* compare(cells, usual, (followsFormulas) => expected(index, followsFormulas), about);
      const plays = playsIn(job, cells);
      const totals = plays.map((own) => own.reduce((sum, count) => sum + count));
      if (totals.some((total) => total !== rounds))
        return { ...early, fault: `the plays add up to ${totals.join(" and ")} of ${rounds} rounds` };
      const cost = plays.reduce((sum, own, at) => sum + own.filter(Boolean).length * roundCost(players[1 - at]), 0) / 4;
      if (cost > budget.nanoseconds) return early;
      budget.spend(cost);
      const expect: Expect = (followsFormulas) => gapOfPlays(job, plays, followsFormulas);
      return joinComparisons([early, yield* compare(cells, yield* expect(false), expect, about)]);
    };
  }
  return { ...extent, rerun };
}

function playsIn({ players: [x, y], recorded }: EquilibriumJob, cells: Float32Array): Float64Array[] {
  const from = (first: number, length: number): Float64Array =>
    Float64Array.from({ length }, (_, k) => cells[2 * (first + k)]);
  return [from(recorded.length, x.actions.count), from(recorded.length + x.actions.count, y.actions.count)];
}

/** Whatever was played, the last gap must be the duality gap of the run's own average plays. */
function* gapOfPlays(
  { players, rounds, recorded }: EquilibriumJob,
  plays: Float64Array[],
  followsFormulas: boolean,
): Pausable<Expected[]> {
  let [value, rounding] = [0, 0];
  for (const [own, { losses, actions }] of players.entries()) {
    const read = rowReader(losses, actions.count);
    const [means, errors] = [0, 1].map(() => new Float64Array(actions.count));
    let [largest, error] = [1, 0];
    for (const [row, count] of plays[1 - own].entries()) {
      if (count === 0) continue;
      yield;
      const values = read(row, noDraws);
      for (let k = 0; k < means.length; k++) {
        means[k] += (count / rounds) * values[k];
        largest = Math.max(largest, Math.abs(values[k] - values[0]));
      }
      if (!followsFormulas || losses.kind !== "program") continue;
      formulaErrors(losses, row, noDraws, errors);
      error += (count / rounds) * errors.reduce((most, one) => Math.max(most, one));
    }
    value += plays[own].reduce((sum, count, k) => sum + (count / rounds) * means[k], 0) - least(means);
    // A round adds the rounding of two losses, and that of a sum of up to `rounds` differences of them.
    rounding += 2 * error + largest * (4 * LOSS_ROUNDING + F32_ROUNDOFF * rounds);
  }
  return [{ cell: recorded.length - 1, what: "the gap", round: rounds, value, rounding, ties: 0, scale: 1 / rounds }];
}
