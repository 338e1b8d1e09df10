/** Errors against steps, on a log axis: `estimate`, a fit's validation, `replay` and `solve`. */
import { formatCount } from "../../format.js";
import type { FitResult } from "../../linear/fit/result.js";
import type { ReplayResult } from "../../linear/replay.js";
import type { Curve, EstimateResult, Metric, Statistics, Theory } from "../../linear/result.js";
import type { SolveResult } from "../../linear/solve/result.js";
import type { Choices } from "../choices.js";
import { type Series, seriesMarkers, seriesMarks } from "../curves.js";
import { type Axis, isOnLogAxis, type Key, type Picture, paddedLog, rangeOf } from "../picture.js";
import { BAND, noteOn, problemParts, STATISTIC_NAMES, sampleSize } from "./captions.js";

const METRIC_TITLES: Record<Metric, string> = {
  dist2: "squared distance to the solutions",
  dist: "distance to the solutions",
  residual2: "squared residual ‖F‖²",
  residual: "residual ‖F‖",
};

/** What rises above the methods that converge gets this share of their height, in decades, before it is cut off. */
const HEADROOM = 0.15;

/** A null lies beyond f64, on the side that the curve was last nearer to. */
function resolved(curve: Curve): number[] {
  let last = 1;
  return curve.map((value) => {
    last = value ?? (last >= 1 ? Infinity : 0);
    return last;
  });
}

const converges = (y: number[]): boolean => y[y.length - 1] <= y[0];

/** The range follows the curves that converge, so that one that diverges cannot flatten them. */
function errorAxis(title: string, series: Series[]): Axis {
  const span = (curves: number[][]): [number, number] =>
    rangeOf(curves.flatMap((curve) => rangeOf(curve.filter(isOnLogAxis)).filter(Number.isFinite)));
  const all = series.flatMap(({ y, band = [], others = [] }) => [y, ...band, ...others.map(([, values]) => values)]);
  const framed = series.flatMap(({ y, framed }) => (framed ? [y, framed] : [y]));
  const converging = series.filter(({ y }) => converges(y));
  const [low, high] = span(framed.map((y) => (converging.length === 0 || converges(y) ? y : [y[0], rangeOf(y)[0]])));
  const room = Math.max(3, high ** HEADROOM / low ** HEADROOM);
  const [least, most] = span(all);
  const range = paddedLog([Math.max(least, low / room), Math.min(most, high * room)]);
  return { title, range, log: true, yields: converging.length === 0 };
}

function convergence(series: Series[], xTitle: string, yTitle: string): Pick<Picture, "series" | "panels" | "notes"> {
  const y = errorAxis(yTitle, series);
  const x: Axis = { title: xTitle, range: [0, Math.max(1, ...series.map(({ x }) => x[x.length - 1]))], whole: true };
  const labelsOf = (test: (each: Series) => boolean): string[] => series.filter(test).map(({ label }) => label);
  return {
    series: series.map(({ label }) => ({ label, swatch: "series" })),
    panels: [
      {
        kind: "convergence",
        x,
        y,
        marks: (view) => seriesMarks(series, view, "log"),
        outside: { marks: (view) => seriesMarkers(series, view, "linear") },
      },
    ],
    notes: [
      ...noteOn(
        "Diverges beyond the frame",
        labelsOf((each) => each.y[each.y.length - 1] > y.range[1]),
      ),
      ...noteOn(
        "Falls to 0, or below the range of f64",
        labelsOf((each) => each.y.includes(0)),
      ),
    ],
  };
}

/** The mean with two standard errors on either side, as far as it can be believed. */
function meanOf({ mean, stderr, reliableUntil }: Statistics): Required<Pick<Series, "y" | "band">> {
  const y = resolved(mean.slice(0, reliableUntil + 1));
  const edge = (sign: number): number[] => y.map((value, t) => Math.max(0, value + sign * 2 * (stderr[t] ?? 0)));
  return { y, band: [edge(-1), edge(1)] };
}

/** The mean, unless a panel would have none that reaches the last step. */
export function defaultStatistic(panels: (EstimateResult | FitResult)[], { y = "dist2" }: Choices): "mean" | "median" {
  const hasWholeMean = ({ methods, spec }: EstimateResult): boolean =>
    methods.some((method) => method[y as Metric].reliableUntil === spec.steps);
  return panels.every((result) => hasWholeMean("validation" in result ? result.validation : result))
    ? "mean"
    : "median";
}

export function estimatePicture(result: EstimateResult, { x, y = "dist2", statistic = "mean" }: Choices): Picture {
  const metric = y as Metric;
  const { instances } = result.run;
  const series = result.methods.map((method): Series => {
    const curves = method[metric];
    const { exact, limit }: Theory = Object(curves).theory ?? {};
    const [mean, theory] = [meanOf(curves), exact ?? limit];
    const beside = { mean: resolved(curves.median), median: mean.y }[statistic as string];
    const others: Series["others"] = instances > 1 && beside ? [["dotted", beside]] : [];
    if (theory) others.push([exact ? "broad" : "dashDotted", resolved(theory)]);
    const spread: Series["band"] = instances > 1 ? [resolved(curves.q05), resolved(curves.q95)] : undefined;
    return {
      label: method.label,
      x: x === "evaluations" ? method.evaluations : [...method.evaluations.keys()],
      ...(statistic === "mean" ? { ...mean, framed: beside } : { y: resolved(curves[statistic]), band: spread }),
      others,
    };
  });
  const { notes, ...drawn } = convergence(
    series,
    x === "evaluations" ? "evaluations of F" : "step",
    METRIC_TITLES[metric],
  );
  const strokes: Key[] = [
    { label: statistic === "mean" ? "median" : "mean, while reliable", swatch: "dotted" },
    { label: "theory: exact mean", swatch: "broad" },
    { label: "theory: limit law", swatch: "dashDotted" },
  ];
  const isUsed = ({ swatch }: Key): boolean =>
    series.some(({ others }) => others?.some(([stroke]) => stroke === swatch));
  const band: Key = statistic === "mean" ? { label: "± 2 standard errors", swatch: "band" } : BAND;
  const cut = (isInfinite: boolean): string[] =>
    result.methods.flatMap(({ label, [metric]: { reliableUntil, infiniteFrom } }) =>
      statistic === "mean" && reliableUntil < result.spec.steps && (infiniteFrom === reliableUntil + 1) === isInfinite
        ? `${label} (step ${formatCount(Math.max(0, reliableUntil))})`
        : [],
    );
  return {
    ...drawn,
    title: problemParts(result.spec.problem),
    subtitle: [
      sampleSize(result, "instance"),
      ...(result.run.tails > 0 ? [`${formatCount(result.run.tails)} planted`] : []),
      `seed ${result.spec.seed}`,
    ],
    keys: [
      { label: statistic === "mean" ? "measured mean" : STATISTIC_NAMES[statistic], swatch: "solid" },
      ...(instances > 1 ? [band] : []),
      ...strokes.filter(isUsed),
    ],
    notes: [
      ...notes,
      ...noteOn("The mean stops where it ceases to be reliable", cut(false)),
      ...noteOn("The mean stops where it ceases to be finite", cut(true)),
    ],
  };
}

export function fitPicture(result: FitResult, choices: Choices): Picture {
  const subtitle = [
    `fitted to ${sampleSize(result, "instance")}`,
    `validated on ${sampleSize(result.validation, "instance")}`,
  ];
  return { ...estimatePicture(result.validation, choices), subtitle };
}

export function replayPicture({ spec, methods, instance }: ReplayResult): Picture {
  const series = methods.map(({ label, dist2 }) => ({ label, x: [...dist2.keys()], y: resolved(dist2) }));
  return {
    ...convergence(series, "step", METRIC_TITLES.dist2),
    title: problemParts(spec.problem),
    subtitle: [`instance ${instance}`, `seed ${spec.seed}`],
    keys: [],
  };
}

export function solvePicture({ spec, history, phases, x, converged }: SolveResult, choices: Choices): Picture {
  const [along, title] =
    choices.x === "evaluations" ? [history.matvecs, "matrix–vector products"] : [history.steps, "step"];
  const label = [...new Set(phases.map(({ method }) => method))].join(", then ") || spec.method.name;
  const tolerance = along.map(() => spec.tolerance);
  const series: Series = { label, x: along, y: resolved(history.residual), others: [["dashed", tolerance]] };
  return {
    ...convergence([series], title, "relative residual"),
    title: ["solve", `dimension ${formatCount(x.length)}`],
    subtitle: [converged ? "solved" : "not solved", `tolerance ${spec.tolerance.toExponential()}`],
    keys: [{ label: "tolerance", swatch: "dashed" }],
  };
}
