/** Runs a table of coefficients from rest, until it arrives or something is wrong. */
import { addScaled, type Multiply, norm } from "../../math/linear/space.js";
import type { Row, Schedule, Target } from "../../math/linear/table.js";
import type { Pace } from "./pace.js";
import type { SolveState } from "./state.js";
import type { Workspace } from "./workspace.js";

/** Growth that no transient explains. */
const DIVERGED = 1e12;

export type Ending = "tolerance" | "steps" | "least-squares" | "diverged" | "behind";

export async function runPhase(
  state: SolveState,
  { on, schedule }: { on: Target; schedule: Schedule },
  sign: number,
  pace?: Pace,
): Promise<Ending> {
  const { r, system } = state;
  const g = on === "hamiltonian" ? system.workspace.gradient : r;
  function gradient(): number {
    if (on === "operator") return state.residual;
    (system.transposed as Multiply)(r, g);
    return norm(g);
  }
  const advance = mover(system.workspace, g, sign);
  const initial = gradient();
  for (let t = 1, length = initial; ; t++) {
    if (state.solved) return "tolerance";
    if (!(length <= DIVERGED * initial)) return "diverged";
    if (on === "hamiltonian" && state.isLeastSquares(length)) return "least-squares";
    if (state.spent) return "steps";
    if (t > 1 && pace?.isBehind(length / initial)) return "behind";
    const given = schedule(t);
    const rows = Array.isArray(given) ? given : [given];
    // From rest there is no earlier gradient, so the current one stands for it.
    if (t === 1 && rows[0].lag) rows[0] = { step: rows[0].step - rows[0].lag, lag: 0 };
    for (const row of rows) {
      advance(row);
      pace?.follow(row);
      state.measure();
      length = gradient();
    }
    const pause = state.step();
    if (pause) await pause;
  }
}

/** Makes the move of each row in turn; `table.ts` has the recurrences. */
function mover(workspace: Workspace, g: Float64Array, sign: number): (row: Row) => void {
  const { x, move } = workspace;
  move.fill(0);
  const previous = new Float64Array(x.length);
  const [last, beforeLast] = [new Float64Array(x.length), new Float64Array(x.length)];
  const moves: Float64Array[] = [];
  return ({ step, momentum = 0, lag, older, momenta }) => {
    if (momenta) {
      const next = g.map((value) => -sign * step * value);
      for (const [j, old] of moves.entries()) addScaled(next, momenta[j], old);
      addScaled(x, 1, next);
      moves.push(next);
      return;
    }
    if (older !== undefined) last.set(move);
    workspace.heavyBall(g, sign * step, momentum);
    // A method that has a lag has it in every row, so only such a method pays for keeping the gradient.
    if (lag === undefined) return;
    for (const vector of [x, move]) addScaled(vector, sign * lag, previous);
    previous.set(g);
    if (older === undefined) return;
    for (const vector of [x, move]) addScaled(vector, older, beforeLast);
    beforeLast.set(last);
  };
}
