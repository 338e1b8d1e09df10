/** A client's side of one job: it keeps the workers supplied with tickets, and adds their parts to the tally. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Range } from "../../math/job.js";
import type { FillOptions } from "../run-ranges.js";
import type { Prepared } from "../sampled-run.js";
import { digest } from "../saving/identity.js";
import type { Tally } from "../tally.js";
import { Board } from "./board.js";
import type { Link } from "./link.js";
import { failureFrom, partBytes, partFrom, type Request } from "./messages.js";

/** Polls grow rarer as a job ages: a short one ends promptly, and a long one costs Redis little. */
const POLL = { shortestMs: 10, longestMs: 200, shareOfAge: 0.01 };
/** Only the client issues tickets, so this also bounds the parts that pile up while it is away. */
const TICKETS_PER_WORKER = 2;
const LEAST_PARTS_TO_SAVE = 8;

type Watching = Pick<FillOptions, "onRange"> & { signal: AbortSignal };

/**
 * The newest client of a request takes over its board, so a restart needs no proof that the last one is dead. One that
 * is still alive moves on to the next board, with the sum that it has.
 */
export class Submission {
  board: Board;
  private readonly name: string;
  private boardNumber = 0;
  private isOwner = false;
  private tickets: string[] = [];
  /** Parts that the tally has had, and the saved sum has not. */
  private readonly read = new Set<string>();

  constructor(
    private readonly link: Link,
    private readonly request: Request,
    private readonly prepared: Prepared,
    private readonly tally: Tally,
  ) {
    this.name = digest(request.text);
    this.board = this.currentBoard();
  }

  private currentBoard(): Board {
    return new Board(this.link.connection.redis, `${this.name}-${this.boardNumber}`);
  }

  async fill(whole: Range, watching: Watching): Promise<void> {
    const { link, tally, read } = this;
    for (const began = performance.now(); ; ) {
      watching.signal.throwIfAborted();
      if (!this.isOwner) await this.take(watching);
      const wanted = tally.missing(whole);
      if (wanted.length === 0) return;
      const workers = await link.countWorkers();
      const count = TICKETS_PER_WORKER * workers;
      while (this.tickets.length < count) this.tickets.push(`${this.board.id}-${this.tickets.length}`);
      const news = await this.board.poll({ wanted, workers, read: [...read], tickets: this.tickets.slice(0, count) });
      if (!news) {
        await this.moveOn();
        continue;
      }
      watching.signal.throwIfAborted();
      await link.issue(this.board, news.spent);
      const fresh = news.parts.filter((name) => !read.has(name));
      for (const name of fresh) await this.addPart(name, watching);
      if (news.failure) throw failureFrom(news.failure);
      if (read.size >= Math.max(LEAST_PARTS_TO_SAVE, count)) await this.save();
      // A failure of that work is heard again when the result is made.
      if (workers > 0) this.prepared.meanwhile?.().catch(() => {});
      const pause = Math.min(POLL.longestMs, POLL.shortestMs + POLL.shareOfAge * (performance.now() - began));
      if (fresh.length === 0) await sleep(pause);
    }
  }

  private async take({ signal, onRange }: Watching): Promise<void> {
    const { board, tally } = this;
    await board.take(this.request);
    this.isOwner = true;
    const bytes = await board.field("saved");
    signal.throwIfAborted();
    const saved = bytes && partFrom(bytes, this.prepared);
    // Sums cannot be taken apart, so of two that overlap, the larger is kept.
    if (saved && !tally.add(saved) && saved.summary.instances > tally.summary.instances) {
      tally.clear();
      tally.add(saved);
    }
    if (tally.summary.instances === 0) return;
    await this.save();
    if (!signal.aborted) onRange(tally.execution.backend);
  }

  /** Another client has taken the board, or Redis has lost it. */
  private async moveOn(): Promise<void> {
    if (await this.board.has("owner")) this.boardNumber++;
    [this.board, this.isOwner, this.tickets] = [this.currentBoard(), false, []];
    this.read.clear();
  }

  private async addPart(name: string, { signal, onRange }: Watching): Promise<void> {
    const bytes = await this.board.part(name);
    signal.throwIfAborted();
    if (!bytes) return;
    // Before it is checked, so that a damaged part does not stop the next run too.
    this.read.add(name);
    const part = partFrom(bytes, this.prepared);
    if (this.tally.add(part)) onRange(part.sources[0].backend);
  }

  private async save(): Promise<void> {
    const parts = [...this.read];
    this.read.clear();
    await this.board.save(partBytes(this.tally), parts);
  }

  /** @param keep Whether a later client should find what is finished. */
  async close(keep: boolean): Promise<void> {
    if (!(await this.board.park())) return;
    await this.link.withdraw(this.tickets);
    await (keep && this.tally.summary.instances > 0 ? this.save() : this.board.remove());
  }
}
