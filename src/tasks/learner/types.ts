/** What `createLearner` and the user's code pass to each other. */
import type { Box } from "../../math/online/actions.js";

/** A loss at a point of the domain. It must give the same value whenever it is asked. */
export type Loss = (x: number[]) => number;

export interface OracleQuery {
  /** The losses so far, plus the guess, less ⟨perturbation, x⟩. */
  objective: Loss;
  /** As they were observed, oldest first. */
  losses: Loss[];
  /** 0 everywhere if the learner makes no guess. */
  guess: Loss;
  perturbation: number[];
  domain: Box;
}

/** Gives a point of the domain that minimises the objective. */
export type Oracle = (query: OracleQuery) => ArrayLike<number> | PromiseLike<ArrayLike<number>>;

export interface Overrides {
  guess?: Loss;
  perturbation?: ArrayLike<number>;
}

export interface OnlineLearner {
  /** The point to play in this round. Only `observe` starts another. */
  next(overrides?: Overrides): Promise<number[]>;
  /** Ends the round with its loss. */
  observe(loss: Loss): void;
}

export type Guess = "none" | "last" | "mean" | Loss;

/** Remembers the losses, in whatever form its way of minimising them needs. A call that fails adds nothing. */
export interface Totals {
  minimise(guess: Guess, perturbation: number[]): number[] | Promise<number[]>;
  /**
   * @param against The guess that was made at this loss. Left out where no slope is wanted.
   * @returns The largest slope found in the loss less that guess, for the ℓ₁ norm.
   */
  add(loss: Loss, against?: Guess): number;
}
