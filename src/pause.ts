/** Lets signals, and a page's events, through during long work on the calling thread. */
const MILLISECONDS = 50;

export async function pause(signal?: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  signal?.throwIfAborted();
}

/** For a loop whose turns are too short to pause after each. */
export class Pauses {
  private last = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  get due(): boolean {
    return performance.now() - this.last >= MILLISECONDS;
  }

  async take(): Promise<void> {
    await pause(this.signal);
    this.last = performance.now();
  }
}

/** Long work, written as a generator that yields wherever it may be paused. */
export type Pausable<Answer> = Generator<void, Answer, void>;

export async function withPauses<Answer>(work: Pausable<Answer>, signal?: AbortSignal): Promise<Answer> {
  signal?.throwIfAborted();
  const pauses = new Pauses(signal);
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
    if (pauses.due) await pauses.take();
  }
}

export function withoutPauses<Answer>(work: Pausable<Answer>): Answer {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
