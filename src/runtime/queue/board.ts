/**
 * One job's state in Redis, which changes only through the scripts here.
 *
 * A BullMQ job is a *ticket*: the right to run one range. The worker that gets it claims as many free instances as suit
 * its speed. If that worker dies, BullMQ hands the ticket on, and the new claim replaces the old. Claims only keep
 * workers apart; that an instance counts once is up to the client's tally.
 *
 * | hash     | fields                                                                                               |
 * | -------- | ---------------------------------------------------------------------------------------------------- |
 * | `job`    | `owner`, `request`, each file by its SHA-256, `wanted` ranges, `workers`, the `saved` sum, `failure` |
 * | `claims` | a range for each ticket in progress, and for each part that the client has not read                  |
 * | `parts`  | finished ranges that are not in the saved sum                                                        |
 */
import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import type { Range } from "../../math/job.js";
import { RELEASE } from "./connection.js";
import type { Request } from "./messages.js";
import type { Appetite } from "./pace.js";

const KEPT_SECONDS = 24 * 3600;
const TICKET_PREFIX = `bull:${RELEASE}:`;

const PRELUDE = `
local call, job, claims, parts = redis.call, KEYS[1], KEYS[2], KEYS[3]
local function keep() for _, key in ipairs(KEYS) do call('EXPIRE', key, ${KEPT_SECONDS}) end end
-- The first free range, and the number of all free instances.
local function free()
  local taken = {}
  for index, text in ipairs(call('HVALS', claims)) do taken[index] = cjson.decode(text) end
  table.sort(taken, function(a, b) return a.first < b.first end)
  local first, count, total, at = nil, nil, 0, 1
  local function found(from, to)
    if to <= from then return end
    if not first then first, count = from, to - from end
    total = total + to - from
  end
  local reached = 0
  for _, range in ipairs(cjson.decode(call('HGET', job, 'wanted') or '[]')) do
    local stop = range.first + range.count
    reached = math.max(reached, range.first)
    while taken[at] and taken[at].first < stop do
      found(reached, taken[at].first)
      reached, at = math.max(reached, taken[at].first + taken[at].count), at + 1
    end
    found(reached, stop)
  end
  return first, count, total
end
`;

const AS_OWNER = "if call('HGET', job, 'owner') ~= ARGV[1] then return false end";
const IF_OPEN = "if call('HEXISTS', job, 'request') == 0 then return false end";

const SCRIPTS = {
  take: `
    call('HSET', job, 'owner', ARGV[1])
    call('HDEL', job, 'failure', 'wanted')
    keep()
    return call('HEXISTS', job, 'request')`,
  put: `${AS_OWNER}
    call('HSET', job, ARGV[2], ARGV[3])`,
  poll: `${AS_OWNER}
    call('HSET', job, 'wanted', ARGV[2], 'workers', ARGV[3])
    for _, part in ipairs(cjson.decode(ARGV[4])) do call('HDEL', claims, part) end
    for _, name in ipairs(call('HKEYS', claims)) do
      if call('HEXISTS', parts, name) + call('EXISTS', '${TICKET_PREFIX}' .. name) == 0 then call('HDEL', claims, name) end
    end
    keep()
    local spent = {}
    if free() then
      for _, ticket in ipairs(cjson.decode(ARGV[5])) do
        if call('EXISTS', '${TICKET_PREFIX}' .. ticket) == 0 then spent[#spent + 1] = ticket end
      end
    end
    return { call('HKEYS', parts), spent, call('HGET', job, 'failure') }`,
  save: `${AS_OWNER}
    call('HSET', job, 'saved', ARGV[2])
    for _, part in ipairs(cjson.decode(ARGV[3])) do call('HDEL', parts, part) call('HDEL', claims, part) end`,
  park: `${AS_OWNER}
    for _, field in ipairs(call('HKEYS', job)) do
      if field ~= 'owner' and field ~= 'saved' then call('HDEL', job, field) end
    end
    call('DEL', claims)
    return 1`,
  remove: `${AS_OWNER}
    return call('DEL', job, claims, parts)`,
  // Near the end a worker takes only its share of what is left, by speed, so that all finish together.
  claim: `${IF_OPEN}
    call('HDEL', claims, ARGV[1])
    local first, count, total = free()
    if not first or call('HEXISTS', job, 'failure') == 1 then return false end
    local speed = tonumber(ARGV[4])
    local all = speed
    for _, text in ipairs(call('HVALS', claims)) do all = all + (cjson.decode(text).speed or 0) end
    local share = math.ceil(total / math.max(all / speed, tonumber(call('HGET', job, 'workers'))))
    count = math.min(count, tonumber(ARGV[3]), math.max(share, tonumber(ARGV[2])))
    local range = string.format('{"first":%.0f,"count":%.0f,"speed":%g}', first, count, speed)
    call('HSET', claims, ARGV[1], range)
    keep()
    return range`,
  deliver: `${IF_OPEN}
    local held = call('HGET', claims, ARGV[1])
    if held and cjson.decode(held).first == cjson.decode(ARGV[2]).first then call('HDEL', claims, ARGV[1]) end
    call('HSET', claims, ARGV[3], ARGV[2])
    call('HSET', parts, ARGV[3], ARGV[4])
    keep()`,
  fail: `${IF_OPEN}
    return call('HSETNX', job, 'failure', ARGV[1])`,
};

export interface Poll {
  wanted: Range[];
  workers: number;
  /** Parts that `wanted` already allows for. */
  read: string[];
  tickets: string[];
}

export interface News {
  parts: string[];
  /** Tickets to issue again; none while every wanted instance is claimed. */
  spent: string[];
  failure: string | null;
}

export class Board {
  private readonly keys: [job: string, claims: string, parts: string];
  private readonly owner = randomUUID();

  constructor(
    private readonly redis: Redis,
    readonly id: string,
  ) {
    this.keys = [`avgcase:${id}:job`, `avgcase:${id}:claims`, `avgcase:${id}:parts`];
  }

  private run<Reply>(script: keyof typeof SCRIPTS, ...values: (string | number | Buffer)[]): Promise<Reply | null> {
    return this.redis.eval(PRELUDE + SCRIPTS[script], this.keys.length, ...this.keys, ...values) as Promise<Reply>;
  }

  async has(field: "owner" | "request"): Promise<boolean> {
    return (await this.redis.hexists(this.keys[0], field)) === 1;
  }

  /** `request`, `saved`, or a file's SHA-256. */
  field(name: string): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.keys[0], name);
  }

  part(name: string): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.keys[2], name);
  }

  /** Makes this client the owner, in place of any other. */
  async take({ text, contents }: Request): Promise<void> {
    if (await this.run("take", this.owner)) return;
    await Promise.all(Array.from(contents, ([hash, bytes]) => this.run("put", this.owner, hash, bytes)));
    await this.run("put", this.owner, "request", text);
  }

  /** Undefined if the job is no longer this client's. */
  async poll({ wanted, workers, read, tickets }: Poll): Promise<News | undefined> {
    const values = [wanted, workers, read, tickets].map((value) => JSON.stringify(value));
    const reply = await this.run<[string[], string[], string | null]>("poll", this.owner, ...values);
    return reply ? { parts: reply[0], spent: reply[1], failure: reply[2] } : undefined;
  }

  /** BullMQ keeps a job until a worker takes it, which may be never. */
  async expireTickets(tickets: string[]): Promise<void> {
    await Promise.all(tickets.map((ticket) => this.redis.expire(TICKET_PREFIX + ticket, KEPT_SECONDS)));
  }

  /** Puts one sum in place of the last one and of these parts. */
  async save(sum: Buffer, parts: string[]): Promise<void> {
    await this.run("save", this.owner, sum, JSON.stringify(parts));
  }

  /** Stops the work, and keeps only what is finished. False if the job is no longer this client's. */
  async park(): Promise<boolean> {
    return Boolean(await this.run("park", this.owner));
  }

  async remove(): Promise<void> {
    await this.run("remove", this.owner);
  }

  async claim(ticket: string, { least, most, speed }: Appetite): Promise<Range | undefined> {
    const range = await this.run<string>("claim", ticket, least, most, speed);
    return range ? JSON.parse(range) : undefined;
  }

  async deliver(ticket: string, { first, count }: Range, part: Buffer): Promise<void> {
    await this.run("deliver", ticket, JSON.stringify({ first, count }), randomUUID(), part);
  }

  /** False if the job had already failed or ended. */
  async fail(failure: string): Promise<boolean> {
    return Boolean(await this.run("fail", failure));
  }
}
