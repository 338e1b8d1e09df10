/** The queue, with real processes. Each case has a redis-server of its own, so the cases run together. */
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { describe, expect, test, vi } from "vitest";
import { InputError, run } from "../../src/index.js";
import { Board } from "../../src/runtime/queue/board.js";
import { RELEASE } from "../../src/runtime/queue/connection.js";
import { requestOf } from "../../src/runtime/queue/messages.js";
import { Pace } from "../../src/runtime/queue/pace.js";
import { runOnQueue, startWorker } from "../../src/tasks/queue.js";
import { avgcase, CLI, launch, outcomeOf, ROOT, scratchDirectory } from "../support/cli.js";
import { freePort, printed, startRedis } from "../support/redis.js";

vi.setConfig({ testTimeout: 240_000, maxConcurrency: 6 });

const scratch = scratchDirectory();
const PASSWORD = "s3cr/et@horse";
const LEAKED = /s3cr|horse/;
const problem = { kind: "bilinear", rows: 48, cols: 64 };
const SMALL = { problem, methods: ["average-case", "polyak"], instances: 3000, steps: 10, engine: "dense" };
/** A few ranges: about two seconds of one thread. */
const LONG = { ...SMALL, instances: 40_000 };
const ENDLESS = { ...SMALL, instances: 1e12 };
const CPU = ["--backend", "cpu", "--threads", "1"];

const plainRuns = new Map();
function plain(spec) {
  if (!plainRuns.has(spec)) plainRuns.set(spec, run(spec, { backend: "cpu", threads: 1 }));
  return plainRuns.get(spec);
}

/** Sums are added in another order, which moves them by f64 rounding. All else must be equal. */
function expectSame(got, wanted, path = "") {
  if (path.endsWith(".run")) return expect([got.instances, got.tails], path).toEqual([wanted.instances, wanted.tails]);
  if (typeof wanted === "number" && !/\.(q05|median|q95|max|worstInstance)\b/.test(path))
    return expect(Math.abs(got - wanted), path).toBeLessThanOrEqual(1e-9 * Math.abs(wanted) + 1e-12);
  if (typeof wanted !== "object" || wanted === null) return expect(got, path).toBe(wanted);
  const keys = (value) => Object.keys(value).filter((key) => value[key] !== undefined);
  expect(keys(got), path).toEqual(keys(wanted));
  for (const key of keys(wanted)) expectSame(got[key], wanted[key], `${path}.${key}`);
}

async function until(condition) {
  for (let value = await condition(); ; value = await condition()) {
    if (value) return value;
    await sleep(50);
  }
}

/** A Redis, and ways to start processes on it that end with the case. */
async function cluster({ onTestFinished }, settings) {
  const server = await startRedis(settings);
  const redis = new Redis(server.url, { maxRetriesPerRequest: null, retryStrategy: () => 100 }).on("error", () => {});
  onTestFinished(server.stop);
  onTestFinished(() => redis.disconnect());
  function start(args, cli = CLI) {
    const child = spawn(process.execPath, [cli, ...args, "--queue", server.url]);
    onTestFinished(() => void child.kill("SIGKILL"));
    return Object.assign(child, { outcome: outcomeOf(child) });
  }
  const key = async (kind) => (await redis.keys(`avgcase:*:${kind}`))[0] ?? "none";
  return {
    server,
    redis,
    key,
    queue: server.url,
    async worker(flags = CPU, cli = CLI) {
      const child = start(["worker", ...flags], cli);
      await printed(child, "waiting for jobs");
      return child;
    },
    client(spec, ...flags) {
      const child = start(["run", "-", "--json", ...flags]);
      child.stdin.end(JSON.stringify(spec));
      return child;
    },
    /** Instances that a client has counted, by the first that it still wants. */
    counted: async () => JSON.parse((await redis.hget(await key("job"), "wanted")) ?? "[]")[0]?.first ?? 0,
    async expectClean() {
      expect(await redis.keys("avgcase:*")).toEqual([]);
      const own = /^bull:[^:]+:(meta|id|events|marker|stalled|stalled-check)$/;
      await vi.waitFor(
        async () => expect((await redis.keys("*")).filter((name) => !own.test(name))).toEqual([]),
        20_000,
      );
    },
  };
}

async function resultOf(child) {
  const { status, stdout, stderr } = await child.outcome;
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Pauses the worker at a moment when it holds a claim that is not its first. */
async function pauseInRange(worker, { redis, key, counted }) {
  await until(counted);
  await until(async () => {
    worker.kill("SIGSTOP");
    await sleep(100);
    if ((await redis.hkeys(await key("claims"))).some((name) => name.length > 64)) return true;
    worker.kill("SIGCONT");
  });
}

/** A copy of the built package, with links to the installed packages that pass the filter. */
function installCopy(name, filter = () => true) {
  const root = join(scratch, name);
  cpSync(join(ROOT, "dist"), join(root, "dist"), {
    recursive: true,
    filter: (path) => !/dist.(types|browser)/.test(path),
  });
  cpSync(join(ROOT, "package.json"), join(root, "package.json"));
  mkdirSync(join(root, "node_modules"));
  for (const found of readdirSync(join(ROOT, "node_modules")).filter(filter))
    symlinkSync(join(ROOT, "node_modules", found), join(root, "node_modules", found));
  return root;
}

describe.concurrent("faults", () => {
  test("a killed worker's range is redone, and counted once", async (context) => {
    const here = await cluster(context);
    const [victim, client] = [await here.worker(), here.client(LONG)];
    await pauseInRange(victim, here);
    victim.kill("SIGKILL");
    await here.worker();
    expectSame(await resultOf(client), await plain(LONG));
    await here.expectClean();
  });

  test("a paused worker that comes back after its range was redone adds nothing", async (context) => {
    const here = await cluster(context);
    const [sleeper, client] = [await here.worker(), here.client(LONG)];
    await pauseInRange(sleeper, here);
    const parts = (await here.key("job")).replace(/job$/, "parts");
    const claims = await here.redis.hgetall(await here.key("claims"));
    const [, held] = Object.entries(claims).find(([name]) => name.length > 64);
    const { first } = JSON.parse(held);
    const copies = async () =>
      (await here.redis.hvals(parts)).filter((part) => part.includes(`"ranges":[{"first":${first},`)).length;
    // With the client paused too, both copies of the range are in Redis when it next looks.
    client.kill("SIGSTOP");
    await here.worker();
    await until(async () => (await copies()) === 1);
    sleeper.kill("SIGCONT");
    await until(async () => (await copies()) === 2);
    client.kill("SIGCONT");
    expectSame(await resultOf(client), await plain(LONG));
    await here.expectClean();
  });

  test("workers and the client outlast a Redis that restarts empty", async (context) => {
    const here = await cluster(context, { password: PASSWORD });
    const [worker, client] = [await here.worker(), here.client(LONG)];
    await until(here.counted);
    await here.server.stop();
    await sleep(1500);
    const again = await startRedis({ port: here.server.port, password: PASSWORD });
    context.onTestFinished(again.stop);
    const result = await resultOf(client);
    expectSame(result, await plain(LONG));
    await here.expectClean();
    // It also stops while Redis is away.
    await again.stop();
    worker.kill("SIGINT");
    const outcome = await worker.outcome;
    expect(outcome.status).toBe(0);
    expect(JSON.stringify([outcome, result])).not.toMatch(LEAKED);
  });

  test("a killed client of 1e12 instances leaves little, which expires, and its restart loses nothing", async (context) => {
    const here = await cluster(context, { password: PASSWORD });
    const [worker, client] = [await here.worker(), here.client(ENDLESS)];
    await until(async () => here.redis.hexists(await here.key("job"), "saved"));
    const counted = await here.counted();
    client.kill("SIGKILL");
    await client.outcome;
    await until(async () => (await here.redis.exists(`bull:${RELEASE}:wait`, `bull:${RELEASE}:active`)) === 0);
    // Those not yet saved, and one for each ticket.
    expect(await here.redis.hlen(await here.key("parts"))).toBeLessThanOrEqual(8 + 2);
    for (const key of await here.redis.keys("avgcase:*")) {
      expect(await here.redis.ttl(key)).toBeGreaterThan(0);
      expect(key + JSON.stringify(await here.redis.hgetall(key))).not.toMatch(LEAKED);
    }
    worker.kill("SIGTERM");
    expect((await worker.outcome).status).toBe(0);

    // With no worker left, all that a client finds is from before. The second one finds what the first one parked.
    for (const _ of ["after a kill", "after an abort"]) {
      const stop = new AbortController();
      const onProgress = ({ done }) => done >= counted && stop.abort(new Error("enough"));
      await expect(runOnQueue(ENDLESS, { queue: here.queue, signal: stop.signal, onProgress })).rejects.toThrow(
        "enough",
      );
    }
  });

  test("a worker of another release gets no work, and the client says so", async (context) => {
    const here = await cluster(context);
    const root = installCopy("other");
    const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    for (const name of readdirSync(join(root, "dist/node"))) {
      const path = join(root, "dist/node", name);
      writeFileSync(path, readFileSync(path, "utf8").replace(`version: "${version}"`, 'version: "99.0.0"'));
    }
    await here.worker(CPU, join(root, "dist/cli.js"));
    const { status, stderr } = await here.client(SMALL).outcome;
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^avgcase: no workers .* 10 s: .*avgcase-99\.0\.0.*\n$/),
    ]);
    await here.expectClean();
  });

  test("no workers is an error, and a worker that comes a little late is not", async (context) => {
    const here = await cluster(context);
    await expect(runOnQueue(SMALL, { queue: here.queue })).rejects.toThrow(/no workers at .* 10 s: start one/);
    await here.expectClean();
    const running = runOnQueue(SMALL, { queue: here.queue });
    await until(async () => (await here.key("job")) !== "none");
    const worker = await startWorker({ queue: here.queue, backend: "cpu", threads: 1 });
    context.onTestFinished(worker.close);
    expectSame(await running, await plain(SMALL));
  });

  test("a restarted client joins Redis's sum to an older checkpoint, and stops at the plain run's prefix", async (context) => {
    const here = await cluster(context);
    const spec = { ...LONG, methods: ["polyak"], steps: 2, instances: 1e9, precision: 0.0009 };
    const wanted = await plain(spec);
    const [checkpoint, older] = ["now", "older"].map((name) => join(scratch, `${name}.checkpoint`));
    await here.worker();
    for (const share of [0.01, 0.3]) {
      const stop = new AbortController();
      const onProgress = ({ done }) => done > share * wanted.run.instances && stop.abort(new Error("enough"));
      await expect(
        runOnQueue(spec, { queue: here.queue, checkpoint, signal: stop.signal, onProgress }),
      ).rejects.toThrow("enough");
      if (share < 0.1) cpSync(checkpoint, older);
    }
    const seen = [];
    const onProgress = ({ done }) => seen.push(done);
    expectSame(await runOnQueue(spec, { queue: here.queue, checkpoint: older, onProgress }), wanted);
    expect(seen[0]).toBeGreaterThan(0.3 * wanted.run.instances);
    await here.expectClean();
  });

  test("a worker checks each job, reads only what was sent, and serves on", async (context) => {
    const here = await cluster(context);
    const worker = await here.worker();
    const tickets = new Queue(RELEASE, { connection: here.redis });
    const file = join(scratch, "on-the-worker.csv");
    writeFileSync(file, "1,0\n0,2\n");
    const own = (path) => requestOf({ problem: { kind: "matrix", files: [path] } }, new Map());
    const foreign = own(file);
    foreign.text = foreign.text.replace(RELEASE, "avgcase-0.0.1-format-1");
    const requests = [
      [own(file), "was not sent with the job"],
      [own("-"), "was not sent with the job"],
      [requestOf({ ...SMALL, steps: -1 }, new Map()), '"field":"steps"'],
      [requestOf({ ...SMALL, format: 2 }, new Map()), "newer avgcase"],
      [requestOf({ problem: { kind: "custom", sample: "() => [[1]]" } }, new Map()), "problem.sample"],
      [foreign, '"field":"release"'],
      [{ text: "{", contents: new Map() }, "not valid JSON"],
    ];
    await tickets.add("range", null);
    for (const [request, expected] of requests) {
      const board = new Board(here.redis, `${createHash("sha256").update(request.text).digest("hex")}-0`);
      await board.take(request);
      await tickets.add("range", { job: board.id });
      expect(String(await until(() => board.field("failure")))).toContain(expected);
      await board.remove();
    }

    // A job that fails only on the workers: its file is damaged in Redis while the worker is paused.
    worker.kill("SIGSTOP");
    const failing = runOnQueue({ problem: { kind: "matrix", files: [file] } }, { queue: here.queue }).catch((e) => e);
    await until(async () => here.redis.hexists(await here.key("job"), "wanted"));
    await here.redis.hset(await here.key("job"), createHash("sha256").update(readFileSync(file)).digest("hex"), "3");
    worker.kill("SIGCONT");
    expect(await failing).toBeInstanceOf(InputError);
    expect((await failing).message).toBe(`${file}: did not arrive whole`);
    await here.expectClean();

    // A ticket that BullMQ has taken back from three dead workers.
    worker.kill("SIGSTOP");
    const deadly = runOnQueue(ENDLESS, { queue: here.queue }).catch((error) => error);
    const ticket = await until(async () => (await here.redis.keys("bull:*-0-0"))[0]);
    await here.redis.hset(ticket, "stc", 3);
    worker.kill("SIGCONT");
    expect((await deadly).message).toMatch(/^a worker failed: 3 workers in turn died/);
    expectSame(await runOnQueue(SMALL, { queue: here.queue }), await plain(SMALL));
  });

  test("every task, files and a sweep give the plain result, for clients that come together", async (context) => {
    const here = await cluster(context);
    const [matrix, table] = ["matrix.mtx", "table.csv"].map((name) => join(scratch, name));
    writeFileSync(matrix, "%%MatrixMarket matrix array real general\n2 2\n2\n1\n-1\n3\n");
    writeFileSync(table, "a,b,c\n0,1,-1\n-1,0,1\n1,-1,0\n");
    const specs = [
      LONG,
      LONG,
      { problem: { kind: "matrix", files: [matrix] }, instances: 500, steps: 10 },
      { problem: { kind: "matrix", matrices: [[Float64Array.of(2, 1), Float64Array.of(0, 1)]] }, steps: 5 },
      { problem: { kind: "disk", dim: 16, center: 2, radius: 1 }, steps: 10, compare: [["average-case", "gradient"]] },
      { task: "regret", domain: [[-1, 1]], losses: "(x - z)^2", rounds: 50, runs: 300, grid: 21 },
      { task: "equilibrium", payoff: { file: table }, rounds: 50, runs: 100 },
      { ...SMALL, instances: 200, sweep: { "problem.rows": [8, 16] } },
    ];
    const wanted = await Promise.all(specs.map(plain));
    await Promise.all([here.worker(), here.worker()]);
    const results = await Promise.all(specs.map((spec) => runOnQueue(spec, { queue: here.queue })));
    for (const [index, result] of results.entries()) expectSame(result, wanted[index]);
    await here.expectClean();
  });

  test("a restarted sweep does not redo its finished points", async (context) => {
    const here = await cluster(context);
    const spec = { ...SMALL, sweep: { instances: [1000, 1e12] } };
    for (const worker of [await here.worker(), undefined]) {
      const stop = new AbortController();
      const onProgress = ({ point }) => point.index === 2 && stop.abort(new Error("enough"));
      await expect(runOnQueue(spec, { queue: here.queue, signal: stop.signal, onProgress })).rejects.toThrow("enough");
      worker?.kill("SIGINT");
      await worker?.outcome;
    }
  });

  test("WebGPU and CPU workers share a job", async (context) => {
    const here = await cluster(context);
    const spec = { problem: { kind: "bilinear", rows: 8, cols: 16 }, methods: ["polyak"], steps: 5, instances: 1e12 };
    await Promise.all([here.worker(), here.worker(["--backend", "webgpu"])]);
    const [stop, backends] = [new AbortController(), new Set()];
    const partials = [];
    function onProgress({ backend }, soFar) {
      if (backends.add(backend).size < 2) return;
      partials.push(soFar());
      stop.abort(new Error("enough"));
    }
    await expect(runOnQueue(spec, { queue: here.queue, signal: stop.signal, onProgress })).rejects.toThrow("enough");
    const { methods, run } = await partials[0];
    const { mean, stderr, theory } = methods[0].dist2;
    expect(run.device.split("; ")).toHaveLength(2);
    expect(Math.abs(mean[1] - theory.exact[1])).toBeLessThan(5 * stderr[1]);
  });
});

describe.concurrent("refusals", () => {
  test("no Redis, a silent one, a wrong login and a malformed URL each get a message without the password", async (context) => {
    const { server } = await cluster(context, { password: PASSWORD });
    const silent = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");
    await once(silent, "listening");
    context.onTestFinished(() => void silent.close());
    const place = `127.0.0.1:${server.port}`;
    const cases = [
      [`redis://:s3cr@127.0.0.1:${await freePort()}`, /cannot connect .*ECONNREFUSED/],
      [`redis://:s3cr@127.0.0.1:${silent.address().port}`, /no answer in 5 s/],
      [`redis://:s3cr@${place}`, /password is wrong/],
      [`redis://${place}`, /password is wrong or missing/],
      [`${server.url}/99`, /out of range/],
      ...[`redis://:${PASSWORD}@${place}`, `redis://:s3cr%@${place}`, `http://:s3cr@${place}`, `:s3cr@${place}`].map(
        (url) => [url, /^queue: expected a URL/],
      ),
    ];
    await Promise.all(
      cases.flatMap(([queue, message]) =>
        [runOnQueue(SMALL, { queue }), startWorker({ queue })].map(async (attempt) => {
          const error = await attempt.catch((thrown) => thrown);
          expect(error.message).toMatch(message);
          expect(inspect(error, { depth: 9, showHidden: true })).not.toMatch(LEAKED);
        }),
      ),
    );
  });

  test("the command refuses what does not go with a queue", async () => {
    const queue = `redis://:s3cr@127.0.0.1:${await freePort()}`;
    const job = `estimate bilinear --rows 4 --cols 8 --queue ${queue}`;
    for (const [args, status, message] of [
      [job, 1, "cannot connect"],
      [`${job} --shard 1/2 --json`, 2, "--shard: does not go with --queue"],
      [`${job} --backend cpu`, 2, "--backend: does not go with --queue"],
      [`${job} --threads 2`, 2, "--threads: does not go with --queue"],
      [`worker --queue ${queue} --threads 0`, 2, "threads"],
      [`fit bilinear --queue=${queue}`, 2, "unknown option"],
    ]) {
      const outcome = await avgcase(args);
      expect(outcome).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
      expect(outcome.stderr).not.toMatch(LEAKED);
    }
    await expect(runOnQueue({ task: "fit", problem }, { queue })).rejects.toThrow(/^task: /);
    await expect(runOnQueue(SMALL, { queue, threads: 2 })).rejects.toThrow(/^threads: does not go/);
    await expect(runOnQueue({ problem: { kind: "custom", sample: () => [[1]] } }, { queue })).rejects.toThrow(
      /function/,
    );
  });

  test("without bullmq and ioredis only the queue is refused", async () => {
    const cwd = installCopy("lean", (name) => !["bullmq", "ioredis"].includes(name));
    const node = (...args) => launch(process.execPath, args, { cwd });
    const job = "dist/cli.js estimate bilinear --rows 4 --cols 8 --instances 8".split(" ");
    expect((await node(...job, "--backend", "cpu")).status).toBe(0);
    expect(await node(...job, "--queue", `redis://127.0.0.1:${await freePort()}`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^avgcase: .*npm install bullmq@6 ioredis@6\n$/),
    });
    const exported = await node("-e", 'import("avgcase/queue").then((all) => console.log(Object.keys(all).join()))');
    expect(exported.stdout).toBe("runOnQueue,startWorker\n");
  });
});

test("ranges settle at the same seconds for a slow and a fast worker", () => {
  for (const perSecond of [100, 1e8]) {
    const pace = new Pace({ cells: 1, work: 1e6 }, { slots: 1, grain: 4, speed: 1e9 });
    for (let range = 0; range < 100; range++) pace.record(pace.appetite.most, pace.appetite.most / perSecond, 1000);
    expect(pace.appetite.most / perSecond).toBeCloseTo(5, 1);
  }
});

test("a slow worker takes its share of a job's end, exactly at any instance", async (context) => {
  const board = new Board((await cluster(context)).redis, "job");
  const first = 1e15 - 2010;
  await board.take(requestOf(SMALL, new Map()));
  await board.poll({ wanted: [{ first, count: 2010 }], workers: 2, read: [], tickets: [] });
  expect(await board.claim("fast", { speed: 100, least: 1, most: 1000 })).toMatchObject({ first, count: 1000 });
  const slow = await board.claim("slow", { speed: 1, least: 1, most: 1000 });
  expect(slow).toMatchObject({ first: first + 1000, count: 10 });
});
