import type { Pausable } from "../../src/base/pause.js";

export function withoutPauses<Answer>(work: Pausable<Answer>): Answer {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
