/** Loads BullMQ and ioredis, which only the queue needs, and connects to Redis. */
import { once } from "node:events";
import type { Redis } from "ioredis";
import { BackendError } from "../../base/errors.js";
import { FORMAT } from "../../base/spec/fields.js";
import { VERSION } from "../result.js";
import { ENCODING } from "../saving/summary-bytes.js";
import type { Address } from "./address.js";

/** It names the BullMQ queue, so that workers of another release never see this one's jobs. */
export const RELEASE = `avgcase-${VERSION}-format-${FORMAT}.${ENCODING}`;

const CONNECT_SECONDS = 5;
const RECONNECT_MS = 500;
/** Long enough for a large file on a slow link. After it, the connection is made anew. */
const SILENCE_MS = 60_000;

export interface Connection {
  redis: Redis;
  bullmq: Pick<typeof import("bullmq"), "Queue" | "Worker">;
  address: Address;
}

async function loadPackages(): Promise<[Connection["bullmq"], { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if (!/MODULE_NOT_FOUND$/.test(Object(error).code)) throw error;
    throw new BackendError("the queue needs two more packages beside avgcase: npm install bullmq@6 ioredis@6", {
      cause: error,
    });
  }
}

/** The first attempt must succeed. A connection that is lost later is made again until `disconnect`. */
export async function connect(address: Address, role: "client" | "worker", signal?: AbortSignal): Promise<Connection> {
  const [bullmq, { Redis }] = await loadPackages();
  const redis = new Redis({
    ...address.options,
    connectionName: `${role}:${RELEASE}`,
    maxRetriesPerRequest: null,
    retryStrategy: (): number => RECONNECT_MS,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 100,
  });
  // Without a listener, ioredis prints every failed attempt.
  redis.on("error", () => {});
  const late = AbortSignal.timeout(1000 * CONNECT_SECONDS);
  try {
    await once(redis, "ready", { signal: signal ? AbortSignal.any([signal, late]) : late });
    return { redis, bullmq, address };
  } catch (error) {
    redis.disconnect();
    signal?.throwIfAborted();
    if (/^(WRONGPASS|NOAUTH)/.test(Object(error).message)) {
      throw new BackendError(`the Redis at ${address.name} refused the login: the password is wrong or missing`);
    }
    const reason = late.aborted ? `no answer in ${CONNECT_SECONDS} s` : address.explain(error);
    throw new BackendError(`cannot connect to a Redis at ${address.name}: ${reason}`);
  }
}

/** The release of each connected worker. BullMQ's own count takes in other databases, and leaves out other releases. */
export async function workerReleases({ redis, address }: Connection): Promise<string[]> {
  const clients = String(await redis.client("LIST"));
  const workers = clients.matchAll(new RegExp(` name=worker:(avgcase-\\S+) .* db=${address.options.db} `, "g"));
  return Array.from(workers, ([, release]) => release);
}
