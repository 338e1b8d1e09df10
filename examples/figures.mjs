// Reproduces the published results from the specs in figures/, and prints each number beside the claim that it tests.
// The figures go to docs/figures, or to the folder that is given.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { run } from "avgcase";
import { toSvg } from "avgcase/plot";

const folder = process.argv[2] ?? fileURLToPath(new URL("../docs/figures", import.meta.url));
await mkdir(folder, { recursive: true });

/** On the CPU, so that the files do not change with the machine's GPU. */
async function resultOf(name) {
  return run(JSON.parse(await readFile(new URL(`figures/${name}.json`, import.meta.url), "utf8")), { backend: "cpu" });
}

/** Writes figures of one width, one above the other. */
async function save(name, width, ...results) {
  let height = 0;
  const parts = results.map((result) => {
    const svg = typeof result === "string" ? result : toSvg(result, { width });
    const part = `<g transform="translate(0,${height})">${svg}</g>`;
    height += Number(/ height="(\d+)"/.exec(svg)[1]);
    return part;
  });
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`;
  await writeFile(
    join(folder, `${name}.svg`),
    `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${parts.join("")}</svg>\n`,
  );
}

const shown = (value) => (Math.abs(value) < 1e4 ? value.toPrecision(3) : value.toExponential(1).replace("+", ""));
const claim = (text) => console.log(`\n${text}`);
const found = (what, ...values) => console.log(`  ${what}: ${values.map(shown).join(", ")}`);

/** The value of a method's curve once it has used so many evaluations. */
const atCost = (method, curve, cost) => curve[method.evaluations.indexOf(cost)];

const ratioOf = ({ spec }) => spec.problem.rows / spec.problem.cols;
const byRatio = (sweep) => ({
  ...sweep,
  points: sweep.points.map(({ result }) => ({ at: { r: ratioOf(result) }, result })),
});

async function bilinearGames() {
  const rates = await resultOf("bilinear-rates");
  await save("bilinear", 1120, byRatio(await resultOf("bilinear-spectra")), byRatio(rates));
  claim("1. On bilinear games the average-case method beats the baselines, with the largest gain near r = 1.");
  const points = rates.points.map(({ result }) => result);
  found("ratio r", ...points.map(ratioOf));
  for (const [metric, name] of [
    ["residual", "gradient norm"],
    ["dist", "distance"],
  ]) {
    const medians = points.map(({ methods }) => methods.map((method) => atCost(method, method[metric].median, 100)));
    found(`${name} after 100 evaluations, polyak over average-case`, ...medians.map(([own, polyak]) => polyak / own));
    found(
      `${name} after 100 evaluations, best baseline over average-case`,
      ...medians.map(([own, ...rest]) => Math.min(...rest) / own),
    );
  }
}

async function independentEntries() {
  // The disk method's law follows the radius, so each radius has its own spec. Here they are joined as a sweep.
  const results = [await resultOf("iid-easy"), await resultOf("iid-hard")];
  const points = results.map((result) => ({ at: { "problem.radius": result.spec.problem.radius }, result }));
  await save("iid", 800, await resultOf("iid-spectra"), { ...results[0], points });
  claim("2. On matrices with independent entries the disk method beats the worst-case optimal one.");
  found("radius", ...results.map(({ spec }) => spec.problem.radius));
  const medians = results.map(({ methods }) => methods.map((method) => atCost(method, method.dist2.median, 40)));
  found("dist² after 40 evaluations, worst-case optimal over disk", ...medians.map(([disk, worst]) => worst / disk));
  found(
    "share of instances that the disk method wins",
    ...results.map(({ comparisons }) => comparisons[0].wins.at(-1)),
  );
  found("dist² after 40 evaluations, disk over circle", ...medians.map(([disk, , circle]) => disk / circle));
}

/** Curves that hold the last value of each of these. The rates are about the horizon, to which the noise is tuned. */
function lastOfEach(curves) {
  const [first] = curves;
  if (Array.isArray(first)) return curves.map((curve) => curve.at(-1));
  if (first === null || typeof first !== "object") return first;
  return Object.fromEntries(Object.keys(first).map((key) => [key, lastOfEach(curves.map((each) => each[key]))]));
}

/** Of the least-squares line through log y against log x. */
function slopeOf(x, y) {
  const centred = (values) =>
    values.map(Math.log).map((log, _, logs) => log - logs.reduce((a, b) => a + b) / logs.length);
  const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
  return dot(centred(x), centred(y)) / dot(centred(x), centred(x));
}

async function onlineRates() {
  const horizons = (await resultOf("regret")).points.map(({ result }) => result);
  const learners = horizons[0].learners.map((_, k) => lastOfEach(horizons.map((result) => result.learners[k])));
  const games = await resultOf("game-rates");
  const points = games.spec.sweep.learner.map((learner) => {
    const results = games.points.filter(({ at }) => at.learner === learner).map(({ result }) => result);
    return { at: { learner }, result: { ...results.at(-1), gap: lastOfEach(results.map(({ gap }) => gap)) } };
  });
  const drawn = [
    { ...horizons.at(-1), learners },
    { ...games, points },
  ].map((result) => toSvg(result, { width: 720 }).replaceAll(">round<", ">horizon T<"));
  await save("online", 720, ...drawn);
  claim("3. FTPL's regret grows as T^0.5. In games its gap falls as T^-0.5, and optimistic FTPL's as T^-0.75.");
  for (const { label, rounds, regret } of learners)
    found(`slope of the regret of ${label}`, slopeOf(rounds, regret.mean));
  for (const { at, result } of points)
    found(`slope of the gap of ${at.learner}`, slopeOf(result.gap.rounds, result.gap.mean));
}

async function finiteSize() {
  const result = await resultOf("finite-size");
  await save("finite-size", 720, result);
  claim(
    "4. At 64 × 64 the published method's median follows the limit while its mean diverges; finite-size's does not.",
  );
  const steps = [10, 20, 40];
  const [published, ours] = result.methods;
  const row = (what, curve) => found(what, ...steps.map((step) => curve[step]));
  console.log(`  step: ${steps.join(", ")}`);
  row("limit of dist²", published.dist2.theory.limit);
  row("published, median", published.dist2.median);
  row("published, measured mean", published.dist2.mean);
  row("published, exact mean", published.dist2.theory.exact);
  row("finite-size, measured mean", ours.dist2.mean);
  row("finite-size, exact mean", ours.dist2.theory.exact);
}

async function universality() {
  const results = (await resultOf("universality")).points.map(({ result }) => result);
  // One panel, with a series for each law of the entries.
  const methods = results.map(({ spec, methods: [method] }) => ({ ...method, label: spec.problem.entries }));
  const [{ spec }] = results;
  const problem = { ...spec.problem, entries: undefined };
  await save("universality", 720, { ...results[0], spec: { ...spec, problem }, methods });
  claim("5. Gaussian and Rademacher games share a median, and differ in the mean by orders of magnitude.");
  console.log(`  entries: ${methods.map(({ label }) => label).join(", ")}`);
  const row = (what, read) => found(what, ...methods.map(read));
  row("median of dist²", ({ dist2 }) => dist2.median[50]);
  row("mean of dist²", ({ dist2 }) => dist2.mean[50]);
  row("its standard error, in %", ({ dist2 }) => (100 * dist2.stderr[50]) / dist2.mean[50]);
  row("mean of dist", ({ dist }) => dist.mean[50]);
  row("chance of diverging, in %", ({ divergence }) => 100 * divergence.mean[50]);
}

async function firstCommand() {
  await save("first-command", 720, await resultOf("first-command"));
}

for (const figure of [bilinearGames, independentEntries, onlineRates, finiteSize, universality, firstCommand])
  await figure();
