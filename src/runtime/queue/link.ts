/** A client's connection: it issues tickets, and gives up when Redis or the workers stay away. */
import type { Queue } from "bullmq";
import { BackendError } from "../../base/errors.js";
import { formatList } from "../../base/format.js";
import type { Board } from "./board.js";
import { type Connection, RELEASE, workerReleases } from "./connection.js";

const FIRST_WORKER_SECONDS = 10;
/** For Redis or the workers to come back, once the run is under way. */
const RETURN_SECONDS = 60;
const COUNT_EVERY_MS = 500;

export class Link {
  private readonly queue: Queue;
  private readonly lost = new AbortController();
  private outage?: NodeJS.Timeout;
  private workers = 0;
  private countedAt = -Infinity;
  private aloneSince?: number;
  private patience = FIRST_WORKER_SECONDS;
  private closed = false;

  constructor(readonly connection: Connection) {
    const { redis, bullmq, address } = connection;
    this.queue = new bullmq.Queue(RELEASE, { connection: redis, streams: { events: { maxLen: 100 } } });
    this.queue.on("error", () => {});
    const giveUp = (): void =>
      this.lost.abort(new BackendError(`the Redis at ${address.name} has been away for ${RETURN_SECONDS} s`));
    redis.on("close", () => {
      if (!this.closed) this.outage ??= setTimeout(giveUp, 1000 * RETURN_SECONDS);
    });
    redis.on("ready", () => {
      clearTimeout(this.outage);
      [this.outage, this.aloneSince] = [undefined, undefined];
    });
  }

  /** Aborts when Redis has stayed away. */
  get signal(): AbortSignal {
    return this.lost.signal;
  }

  /** Throws once there have been none for too long. */
  async countWorkers(): Promise<number> {
    if (performance.now() < this.countedAt + COUNT_EVERY_MS) return this.workers;
    const releases = await workerReleases(this.connection);
    this.countedAt = performance.now();
    this.workers = releases.filter((release) => release === RELEASE).length;
    if (this.workers > 0) [this.aloneSince, this.patience] = [undefined, RETURN_SECONDS];
    else this.aloneSince ??= this.countedAt;
    if (this.countedAt < (this.aloneSince ?? Infinity) + 1000 * this.patience) return this.workers;
    const advice =
      releases.length > 0
        ? `those there run ${formatList([...new Set(releases)])}, and this is ${RELEASE}`
        : "start one with avgcase worker --queue and the same URL";
    throw new BackendError(`no workers at ${this.connection.address.name} for ${this.patience} s: ${advice}`);
  }

  async issue(board: Board, tickets: string[]): Promise<void> {
    if (tickets.length === 0) return;
    await this.queue.addBulk(tickets.map((jobId) => ({ name: "range", data: { job: board.id }, opts: { jobId } })));
    await board.expireTickets(tickets);
  }

  /** One that a worker holds stays until that worker is done with it. */
  async withdraw(tickets: string[]): Promise<void> {
    await Promise.all(tickets.map((ticket) => this.queue.remove(ticket)));
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.outage);
    // The queue shares this connection, and holds nothing else.
    this.connection.redis.disconnect();
  }
}
