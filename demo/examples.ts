/** The specs that the page starts from. */
import type { EquilibriumSpec, EstimateSpec, MethodSpec, ProblemSpec, RegretSpec } from "avgcase";
import type { Draft } from "./job.js";

export interface Example<Spec = Draft> {
  spec: Spec;
  note: string;
}

export const PROBLEMS = {
  bilinear: { kind: "bilinear", rows: 128, cols: 256 },
  "least-squares": { kind: "least-squares", samples: 256, features: 128 },
  stream: { kind: "least-squares", samples: "stream", features: 128 },
  iid: { kind: "iid", dim: 128, center: 1, radius: 0.9 },
  disk: { kind: "disk", dim: 128, center: 1, radius: 0.9 },
  uniform: { kind: "uniform", dim: 128, min: 0.01, max: 1 },
} satisfies Record<string, ProblemSpec>;

/** A heavy ball that is stable on any problem, and has room for tuning. */
export const OWN_RULE = {
  name: "rule",
  label: "mine",
  parameters: { step: 1, momentum: 0.3 },
  start: { move: "0" },
  update: ["move = momentum*move - step*H(x)/L^2", "x = x + move"],
} satisfies MethodSpec;

/** The steps that a long run keeps. */
export const RECORDED = 100;

export const RACES = {
  "A bilinear game": {
    note: "The best method for infinite matrices, against the best for this size.",
    spec: {
      problem: PROBLEMS.bilinear,
      methods: ["average-case", "finite-size", "extragradient", OWN_RULE],
      instances: 16_384,
      steps: 40,
    },
  },
  "SGD on a power law": {
    note: "The loss falls as a power of the rows drawn, so it is straight on log–log axes.",
    spec: {
      problem: { ...PROBLEMS.stream, features: 2048, covariance: { kind: "power", exponent: 1.5 } },
      methods: [
        { name: "sgd", batch: 32 },
        {
          ...OWN_RULE,
          parameters: { step: 0.5, momentum: 0.8 },
          update: ["move = momentum*move - step*F(x)/L", "x = x + move"],
          batch: 32,
        },
      ],
      metrics: ["loss"],
      instances: 64,
      steps: 1000,
      record: RECORDED,
    },
  },
  "A game with noise": {
    note: "A method stalls where it takes in noise as fast as it damps it.",
    spec: {
      problem: { kind: "bilinear", rows: 64, cols: 128, noise: 0.1 },
      methods: ["nesterov", "extragradient", "anchored-extragradient"],
      instances: 1024,
      steps: 80,
    },
  },
} satisfies Record<string, Example<EstimateSpec>>;

const ON_SQUARE: Pick<EquilibriumSpec, "task" | "x" | "y"> = { task: "equilibrium", x: [[-1, 1]], y: [[-1, 1]] };

export const GAMES = {
  "Two double wells": {
    note: "No single point will do for either player, so both mix two.",
    spec: { ...ON_SQUARE, payoff: "x^4 - x^2 + x*y/2 + y^2 - y^4" },
  },
  "Parrilo's polynomial game": {
    note: "In Parrilo's paper x maximises 2xy² − x² − y. Here it is negated so that x minimises, and so is the value.",
    spec: { ...ON_SQUARE, payoff: "x^2 + y - 2*x*y^2" },
  },
  "Hide and seek": { note: "x hides, and y wants to be near.", spec: { ...ON_SQUARE, payoff: "-(x - y)^2" } },
  "The silent duel": {
    note: "Each picks when to fire. The best strategies spread over an interval, so a list of points gets only close.",
    spec: { task: "equilibrium", x: [[0, 1]], y: [[0, 1]], payoff: "y - x + x*y*sign(x - y)", tolerance: 0.01 },
  },
} satisfies Record<string, Example<EquilibriumSpec>>;

export const LOSSES = {
  "Noisy wells": {
    note: "The wells deepen and rise at random.",
    spec: { task: "regret", losses: "z*sin(5*x) + 0.1*x^2", domain: [[-1, 1]], learners: ["ftpl", "hedge"] },
  },
  "A trap for the leader": {
    note: "Each loss is highest where the learner has just been.",
    spec: { task: "regret", losses: { kind: "chase" }, domain: [[-1, 1]], learners: ["ftpl", "ftl"] },
  },
  "A drifting wave": {
    note: "The loss changes slowly, so the last one is a good guess at the next.",
    spec: { task: "regret", losses: "cos(4*x + 0.03*t)", domain: [[-1, 2]], learners: ["ftpl", "optimistic-ftpl"] },
  },
} satisfies Record<string, Example<RegretSpec>>;

export const RACE = RACES["A bilinear game"].spec;
export const GAME = GAMES["Two double wells"].spec;
export const LOSS = LOSSES["Noisy wells"].spec;
