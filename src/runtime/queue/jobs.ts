/** A worker's side of its jobs: it prepares each once, and runs a range for each ticket. */
import { InputError } from "../../base/errors.js";
import { sentFiles } from "../../io/files.js";
import { readingFor } from "../../io/reading.js";
import { fillHere } from "../run-ranges.js";
import type { Prepare, Prepared } from "../sampled-run.js";
import { digest } from "../saving/identity.js";
import { type Placement, Supervisor } from "../supervisor.js";
import { Tally } from "../tally.js";
import type { Board } from "./board.js";
import { partBytes, readRequest } from "./messages.js";
import { Pace } from "./pace.js";

interface Known {
  board: Board;
  prepared: Prepared;
  supervisor: Supervisor;
  pace: Pace;
  usedAt: number;
}

const FORGET_AFTER_MS = 600_000;

export class Jobs {
  private readonly known = new Map<string, Known>();

  constructor(
    private readonly options: Placement & { signal: AbortSignal },
    private readonly prepare: Prepare,
  ) {}

  /** When the signal aborts, what is done of the range is still delivered. */
  async runRange(board: Board, ticket: string): Promise<void> {
    const known = this.known.get(board.id) ?? (await this.load(board));
    if (!known) return;
    const { prepared, supervisor, pace } = known;
    const { signal } = this.options;
    const range = await board.claim(ticket, pace.appetite);
    if (!range) return;
    if (!(range.first >= 0 && range.first + range.count <= prepared.instances))
      throw new InputError("request", "asks for instances that its spec does not have");
    const tally = new Tally(prepared.job.cells);
    const began = performance.now();
    await fillHere({ job: prepared.job }, tally, range, { supervisor, signal, onRange(): void {} }).catch((error) => {
      if (!signal.aborted) throw error;
    });
    known.usedAt = performance.now();
    if (tally.summary.instances === 0) return;
    const part = partBytes(tally);
    pace.record(range.count, (known.usedAt - began) / 1000, part.length);
    await board.deliver(ticket, range, part);
  }

  /** Undefined if the job has ended. */
  private async load(board: Board): Promise<Known | undefined> {
    const text = await board.field("request");
    if (!text) return undefined;
    // Jobs are remembered by name, so a name must stand for one request.
    if (!board.id.startsWith(digest(text))) throw new InputError("request", "is damaged");
    await this.forgetEnded();
    const { spec, files } = await readRequest(text.toString(), (hash) => board.field(hash));
    // The client has read the same bytes, and shows the notes.
    const reading = { signal: this.options.signal, note(): void {} };
    const prepared = await sentFiles.run(files, () => this.prepare(spec, readingFor(reading)));
    const supervisor = new Supervisor(this.options, prepared.instances);
    const pace = await supervisor.attempt(prepared.job, async (runner) => new Pace(prepared.job, runner));
    const known = { board, prepared, supervisor, pace, usedAt: performance.now() };
    this.known.set(board.id, known);
    return known;
  }

  private async forgetEnded(): Promise<void> {
    for (const [id, { board, usedAt }] of this.known) {
      if (performance.now() > usedAt + FORGET_AFTER_MS || !(await board.has("request"))) this.known.delete(id);
    }
  }
}
