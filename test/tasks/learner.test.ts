import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createLearner, InputError, regret } from "../../src/index.js";

const box = (axes, low = -1, high = 1) => Array.from({ length: axes }, () => [low, high]);
const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const line = (points, low = -1, high = 1) =>
  Array.from({ length: points }, (_, k) => low + ((high - low) * k) / (points - 1));
const gridOf = (axes, points) =>
  axes === 0 ? [[]] : line(points).flatMap((value) => gridOf(axes - 1, points).map((rest) => [value, ...rest]));
const bruteForce =
  (points) =>
  ({ objective }) =>
    points.reduce((a, b) => (objective(b) < objective(a) ? b : a));
const drifting = (t) => (x) => sum(x.map((value, axis) => Math.cos(4 * value + 0.3 * t + axis)));

async function plays(options, rounds, lossOf = drifting) {
  const learner = createLearner(options);
  const played = [];
  for (let t = 1; t <= rounds; t++) {
    played.push(await learner.next());
    learner.observe(lossOf(t, played.at(-1)));
  }
  return played;
}

async function perturbations(options, rounds, lossOf) {
  const seen = [];
  const oracle = ({ perturbation, domain }) => {
    seen.push(perturbation);
    return domain.map(([low]) => low);
  };
  await plays({ ...options, oracle }, rounds, lossOf);
  return seen;
}

describe("the lemmas of the proof", () => {
  const RUNS = { seed: 3, numRuns: 150 };
  const between = (low, high) => fc.noBias(fc.integer({ min: 0, max: 1e6 })).map((k) => low + ((high - low) * k) / 1e6);
  const vector = (axes, size) => fc.array(between(-size, size), { minLength: axes, maxLength: axes });
  /** Ripples and creases, with a Lipschitz constant of at most 1 for the ℓ₁ norm. */
  const loss = (axes) =>
    fc.array(fc.tuple(vector(axes, 8), between(0, 7), fc.boolean()), { minLength: 1, maxLength: 3 }).map(
      (waves) => (x) =>
        sum(
          waves.map(([frequency, phase, creased]) => {
            const wave = Math.sin(dot(frequency, x) + phase);
            return (creased ? Math.abs(wave) : wave) / Math.max(1, ...frequency.map(Math.abs)) / waves.length;
          }),
        ),
    );
  const POINTS = [0, 101, 15, 7];
  const leaderOf = (axes, losses) => {
    const learner = createLearner({ domain: box(axes), grid: POINTS[axes] });
    for (const each of losses) learner.observe(each);
    return (perturbation) => learner.next({ perturbation });
  };
  const cases = (dimensions) =>
    fc.constantFrom(...dimensions).chain((axes) =>
      fc.record({
        axes: fc.constant(axes),
        axis: fc.nat(axes - 1),
        losses: fc.array(loss(axes), { minLength: 2, maxLength: 8 }),
        noise: vector(axes, 0.5),
        share: between(0, 1),
      }),
    );
  const shifted = (noise, axis, by) => noise.with(axis, noise[axis] + by);

  /** @param lookahead 1 plays x_{t+1} in round t; 0 is the ordinary leader, for which the bound is false. */
  const beTheLeader = (lookahead) =>
    fc.asyncProperty(cases([1, 2, 3]), async ({ axes, losses, noise, share }) => {
      const perturbation = noise.map((value) => value * share ** 2);
      const learner = createLearner({ domain: box(axes), grid: POINTS[axes] });
      const leaders = [await learner.next({ perturbation })];
      for (const each of losses) {
        learner.observe(each);
        leaders.push(await learner.next({ perturbation }));
      }
      const paid = sum(losses.map((each, t) => each(leaders[t + lookahead])));
      const best = Math.min(...gridOf(axes, POINTS[axes]).map((x) => sum(losses.map((each) => each(x)))));
      return paid - best <= Math.max(...perturbation.map(Math.abs)) * 2 * axes + 1e-12;
    });

  it("be the leader", async () => {
    await fc.assert(beTheLeader(1), RUNS);
    expect((await fc.check(beTheLeader(0), { ...RUNS, endOnFailure: true })).failed).toBe(true);
  });

  it("weak monotonicity", async () => {
    let moved = 0;
    const property = fc.asyncProperty(cases([1, 2, 3]), async ({ axes, axis, losses, noise, share }) => {
      const play = leaderOf(axes, losses);
      const rise = (await play(shifted(noise, axis, share)))[axis] - (await play(noise))[axis];
      if (rise > 0) moved++;
      return rise >= 0;
    });
    await fc.assert(property, RUNS);
    expect(moved).toBeGreaterThan(RUNS.numRuns / 3);
  });

  /**
   * Only the last loss needs L = 1. The earlier ones are made much steeper than the shift, or it would push every
   * play to the edge. The noise is then put where the leader is about to jump, or the last loss would rarely move it.
   */
  async function strong({ axes, axis, losses: [last, ...earlier], noise }, steepness, shift) {
    const history = earlier.map((each) => (x) => steepness * each(x));
    const [now, then] = [leaderOf(axes, history), leaderOf(axes, [...history, last])];
    let perturbation = noise.map((value) => value * steepness);
    const start = (await now(perturbation))[axis];
    for (let step = 8 * steepness; step > 1e-3; step /= 2) {
      const trial = shifted(perturbation, axis, step);
      if ((await now(trial))[axis] === start) perturbation = trial;
    }
    const [a, b] = [await now(perturbation), await then(perturbation)];
    const pushed = shifted(perturbation, axis, shift);
    const least = Math.min((await now(pushed))[axis], (await then(pushed))[axis]);
    const delta = a.map((value, k) => Math.abs(value - b[k]));
    return { delta, margin: least - Math.max(a[axis], b[axis]), inside: least < 1 };
  }

  async function checkStrong(dimensions, steepness, shift, slack) {
    let telling = 0;
    const property = (scale) =>
      fc.asyncProperty(cases(dimensions), async (example) => {
        const { axes, axis } = example;
        const { delta, margin, inside } = await strong(example, steepness, scale * shift(axes));
        if (sum(delta) > 10 * axes * delta[axis]) return true;
        if (delta[axis] > 0 && inside) telling++;
        return margin >= -slack * delta[axis];
      });
    await fc.assert(property(1), RUNS);
    // The premise held with Δ ≠ 0, and the shifted play was not simply at the edge.
    expect(telling).toBeGreaterThan(RUNS.numRuns / 10);
    expect((await fc.check(property(1e-6), { ...RUNS, endOnFailure: true })).failed).toBe(true);
  }

  it("strong monotonicity in one dimension", () => checkStrong([1], 10, () => 1.001, 0));
  it("strong monotonicity in d dimensions", () => checkStrong([2, 3], 2000, (axes) => 100 * axes, 0.1));
});

describe("plays", () => {
  it.each([
    { name: "ftl" },
    { name: "ftpl", scale: "sqrt(T)" },
    { name: "ftpl", scale: 9, noise: "exponential" },
    { name: "optimistic-ftpl", scale: 4, noise: "uniform" },
    { name: "optimistic-ftpl", scale: 4, guess: "mean" },
    { name: "optimistic-ftpl", scale: 4, guess: "cos(4*x1 + 0.3*t) + x2/T" },
  ])("are those of run 0 of regret, on a grid or with an oracle: %o", async (learner) => {
    const shared = { domain: box(2), rounds: 30, seed: 7 };
    const losses = "cos(4*x1 + 0.3*t) + cos(4*x2 + 0.3*t + 1)";
    const result = await regret({ ...shared, grid: 9, losses, runs: 1, learners: [learner] }, { backend: "reference" });
    const points = gridOf(2, 9);
    const played = await plays({ ...shared, ...learner, grid: 9 }, 30);
    const total = (at) => sum(played.map((x, k) => drifting(k + 1)(at ?? x)));
    expect(total() - Math.min(...points.map(total))).toBeCloseTo(result.learners[0].regret.mean.at(-1), 9);
    const oracle = async (query) => Float64Array.from(bruteForce(points)(query));
    expect(await plays({ ...shared, ...learner, oracle }, 30)).toEqual(played);
  });

  it("meet the exact regret s + 1 on a linear loss", async () => {
    const [scale, runs] = [8, 1000];
    const regrets = [];
    for (let seed = 0; seed < runs; seed++) {
      const played = await plays(
        { domain: box(1), grid: 2, noise: "uniform", scale, seed },
        10,
        () =>
          ([x]) =>
            x,
      );
      regrets.push(sum(played.map(([x]) => x + 1)));
    }
    // Round t costs 2 with chance 1 − (t − 1)/s, independently.
    const variance = sum(line(scale + 1, 0, 1).map((p) => 4 * p * (1 - p)));
    expect(Math.abs(sum(regrets) / runs - (scale + 1))).toBeLessThan(4 * Math.sqrt(variance / runs));
  });

  it.each([1, 5])("depend on the seed and the round alone, in %i dimensions", async (axes) => {
    const options = { domain: box(axes), scale: 20, seed: 4 };
    const played = await plays(options, 5);
    expect(await plays({ ...options, seed: 5 }, 5)).not.toEqual(played);
    const learner = createLearner(options);
    for (const [k, x] of played.entries()) {
      await learner.next({ perturbation: Array(axes).fill(100) });
      (await learner.next()).fill(9);
      expect(await learner.next()).toEqual(x);
      learner.observe(drifting(k + 1));
    }
  });

  it("follow a guess or a perturbation that overrides the learner's, and break ties at the first point", async () => {
    const learner = createLearner({ name: "optimistic-ftpl", domain: box(2), scale: 0, guess: ([x], t) => -t * x });
    expect(await learner.next()).toEqual([1, -1]);
    expect(await learner.next({ guess: () => 0 })).toEqual([-1, -1]);
    expect(await learner.next({ guess: ([x, y]) => x * x + y * y, perturbation: [1, -0.5] })).toEqual([0.5, -0.25]);
  });

  it("cost a grid each round, not the history", async () => {
    let calls = 0;
    await plays({ name: "optimistic-ftpl", domain: box(1) }, 50, () => () => calls++);
    expect(calls).toBe(50 * 101);
  });

  it("give the oracle the losses as they were when it was asked", async () => {
    let query = null;
    const oracle = (asked) => {
      query = asked;
      return [0];
    };
    const learner = createLearner({ name: "optimistic-ftpl", domain: box(1), oracle });
    const losses = [([x]) => x, ([x]) => 10 * x];
    for (const loss of losses) learner.observe(loss);
    await learner.next({ perturbation: [4] });
    learner.observe(() => 1000);
    expect(query.losses).toEqual(losses);
    expect([query.objective([1]), query.guess([1]), query.domain]).toEqual([17, 10, box(1)]);
  });
});

describe("the default scale", () => {
  it("is L√t, and for the optimistic learner follows the errors of its guesses", async () => {
    const slopeOfThree =
      () =>
      ([x, y]) =>
        x - 3 * y;
    const unit = await perturbations({ domain: box(2), scale: 1 }, 10, slopeOfThree);
    const plain = await perturbations({ domain: box(2) }, 10, slopeOfThree);
    const optimistic = await perturbations({ name: "optimistic-ftpl", domain: box(2) }, 10, slopeOfThree);
    expect(plain[9][1] / unit[9][1]).toBeCloseTo(3 * Math.sqrt(9), 9);
    expect(optimistic[9][1] / unit[9][1]).toBeCloseTo(3, 9);
  });

  it.each([1, 4])("carries the units of the losses and of the domain, in %i dimensions", async (axes) => {
    const played = await plays({ domain: box(axes) }, 6);
    const [length, cost] = [2 ** 20, 2 ** -60];
    const lossOf = (t) => (x) => cost * drifting(t)(x.map((value) => value / length));
    const scaled = await plays({ domain: box(axes, -length, length) }, 6, lossOf);
    for (const [k, value] of scaled.flat().entries()) expect(value / length).toBeCloseTo(played.flat()[k], 12);
  });

  it("escapes tents on the leader's plays, which cost ftl a quarter each round", async () => {
    const rounds = 1000;
    const tent =
      (_, [top]) =>
      ([x]) =>
        Math.max(0, 0.5 - Math.abs(x - top));
    const chased = await plays({ name: "ftl", domain: box(1) }, rounds, tent);
    const total = (at) => sum(chased.map((top, k) => tent(k, top)(at(k))));
    const best = Math.min(...line(101).map((x) => total(() => [x])));
    const played = await plays({ domain: box(1) }, rounds, (t) => tent(t, chased[t - 1]));
    expect(total((k) => chased[k]) - best).toBeGreaterThan(rounds / 4);
    expect(total((k) => played[k]) - best).toBeLessThan(2 * 2 * Math.sqrt(rounds));
  });
});

describe("the local search", () => {
  async function minimiser(domain, loss) {
    const learner = createLearner({ name: "ftl", domain });
    learner.observe(loss);
    return learner.next();
  }

  it("finds the bottom of a rippled bowl in 20 dimensions", async () => {
    const bottom = line(20, -1.7, 1.9);
    const loss = (x) => sum(x.map((value, k) => (value - bottom[k]) ** 2 - Math.cos(6 * (value - bottom[k]))));
    const x = await minimiser(box(20, -2, 2), loss);
    // Within the last step, 2⁻²⁰ of the width.
    for (const [k, value] of x.entries()) expect(Math.abs(value - bottom[k])).toBeLessThan(4 * 2 ** -20);
  });

  it("follows a valley that lies along no axis, and stays in the domain", async () => {
    const loss = (x) => {
      if (x.some((value) => Math.abs(value) > 1)) throw new Error("outside");
      return sum(x.slice(1).map((value, k) => 100 * (value - x[k]) ** 2)) + (x[0] - 0.3) ** 2;
    };
    expect(loss(await minimiser(box(5), loss))).toBeLessThan(1e-6);
  });
});

describe("misuse", () => {
  const domain = box(1);

  it.each([
    [undefined, /^options: missing/],
    [{}, /^domain: missing/],
    [{ domain: [-1, 1] }, /^domain\[0\]: expected a list/],
    [{ domain: [[1, 0]] }, /^domain\[0\]: .*low below high/],
    [{ domain, name: "hedge" }, /^name: expected ftpl, optimistic-ftpl or ftl/],
    [{ domain, sclae: 1 }, /^sclae: unknown key/],
    [{ domain, scale: -1 }, /^scale: must be at least 0/],
    [{ domain, scale: "sqrt(T)" }, /^scale: .* needs the option rounds/],
    [{ domain, scale: "log(T - 4)", rounds: 2 }, /^scale: must be a finite number/],
    [{ domain, name: "ftl", scale: 1 }, /^scale: ftl has no noise/],
    [{ domain, guess: "last" }, /^guess: ftpl makes no guess/],
    [{ domain, name: "optimistic-ftpl", guess: 3 }, /^guess: expected last, mean, a formula or a function/],
    [{ domain, name: "optimistic-ftpl", guess: "lats" }, /^guess: .*lats/],
    [{ domain, oracle: "grid" }, /^oracle: expected a function/],
    [{ domain, oracle: () => [0], grid: 5 }, /^grid: /],
    [{ domain: box(4), grid: 101 }, /^grid: .* 22 on each would fit/],
  ])("refuses the options %j", (options, message) => {
    expect(() => createLearner(options)).toThrow(InputError);
    expect(() => createLearner(options)).toThrow(message);
  });

  it.each([1, 4])("changes nothing, in %i dimensions", async (axes) => {
    const options = { name: "optimistic-ftpl", domain: box(axes) };
    const learner = createLearner(options);
    for (const [k, x] of (await plays(options, 4)).entries()) {
      expect(() => learner.observe(0.5)).toThrow(/^loss: expected a function, got 0.5/);
      expect(() => learner.observe(([x]) => (x > 0.2 ? Number.NaN : x))).toThrow(/^loss: .* got NaN at x = \[/);
      expect(() => learner.observe(async () => 1)).toThrow(/got a promise/);
      expect(() => learner.observe((x) => x.no.such)).toThrow(/^loss: failed at x = /);
      await expect(learner.next({ guess: () => 1 / 0 })).rejects.toThrow(/^guess: .* got Infinity/);
      await expect(learner.next({ perturbation: [1, 2] })).rejects.toThrow(/^perturbation: .* got a list of 2/);
      await expect(learner.next({ noise: [1] })).rejects.toThrow(/^noise: unknown key/);
      expect(await learner.next()).toEqual(x);
      learner.observe(drifting(k + 1));
    }
  });

  it.each([
    [() => Promise.reject(new Error("no licence")), /^oracle: failed: no licence/],
    [() => 0.5, /^oracle: expected a list of 1 number, one per axis, got 0.5/],
    [() => [0, 0], /got a list of 2/],
    [() => [Number.NaN], /^oracle: expected a finite number at index 0/],
    [() => [1.001], /^oracle: gave 1.001 at index 0, outside the domain's \[-1, 1\]/],
    [({ objective }) => objective([-2]), /^oracle: asked for a value outside the domain/],
  ])("survives a faulty oracle, %#", async (faulty, message) => {
    const answers = [faulty, ({ objective }) => [objective([0]) + Number.EPSILON]];
    const learner = createLearner({ domain, oracle: (query) => answers.shift()(query) });
    learner.observe(([x]) => Math.sqrt(x + 1));
    await expect(learner.next()).rejects.toThrow(message);
    expect(await learner.next()).toEqual([1]);
  });

  it("drops a loss whose fault only the oracle finds", async () => {
    const learner = createLearner({ name: "ftl", domain: box(4) });
    learner.observe((x) => sum(x.map((value) => -value)));
    learner.observe(([x]) => Math.log(x + 1));
    await expect(learner.next()).rejects.toThrow(/^round 2: loss: .*-Infinity.* counts as 0 from now on/);
    expect(await learner.next()).toEqual([1, 1, 1, 1]);
  });
});
