import { formatNumber } from "../../base/format.js";
import { BAND, noteOn, STATISTIC_NAMES, sampleSize } from "../presentation/captions.js";
import { type Choices, type Key, type Panel, type Picture, padded, rangeOf } from "../presentation/picture.js";
import { GUIDE, ratePanel, roundAxis } from "../presentation/rates.js";
import { type Series, seriesMarkers, seriesMarks } from "../presentation/series.js";
import { lossesLine } from "./report.js";
import type { RegretResult } from "./result.js";

const last = ({ y }: Series): number => y[y.length - 1];

export function regretPicture(result: RegretResult, choices: Choices): Picture {
  const { spec, learners } = result;
  const { series, ...drawn } = choices.y === "stability" ? stability(result) : regret(result, choices);
  const hidden = series
    .filter((each) => last(each) <= 0)
    .map((each) => `${each.label} (${formatNumber(last(each)).replace("-", "−")})`);
  return {
    ...drawn,
    title: [lossesLine(spec)],
    subtitle: [sampleSize(result, "run"), `seed ${spec.seed}`],
    series: learners.map(({ label }) => ({ label, swatch: "series" })),
    notes: noteOn("Ends at or below 0, off the log axis", hidden),
  };
}

type Drawn = Pick<Picture, "panels" | "keys"> & { series: Series[] };

function stability({ learners }: RegretResult): Drawn {
  const series = learners.map(({ label, rounds, stability }) => ({ label, x: rounds, y: stability.mean }));
  const panel = ratePanel("move of the play in one round", series, [[-0.5, "−½"]]);
  return { series, panels: [panel], keys: [{ label: "mean", swatch: "solid" }, GUIDE] };
}

function regret({ learners, run }: RegretResult, { statistic = "median" }: Choices): Drawn {
  const isSample = run.instances > 1;
  const hasMean = isSample && statistic === "median";
  const series = learners.map(({ label, rounds, regret, bound }): Series => {
    const others: Series["others"] = hasMean ? [["dotted", regret.mean]] : [];
    if (bound) others.push(["dashed", bound]);
    const y = regret[statistic as keyof typeof regret];
    return { label, x: rounds, y, band: isSample ? [regret.q05, regret.q95] : undefined, others };
  });
  const keys: Key[] = [{ label: STATISTIC_NAMES[statistic], swatch: "solid" }, ...(isSample ? [BAND] : [])];
  if (hasMean) keys.push({ label: "mean", swatch: "dotted" });
  if (learners.some(({ bound }) => bound)) keys.push({ label: "bound on the mean", swatch: "dashed" });
  const panels = [
    ratePanel("regret", series, [
      [0.5, "½"],
      [1, "1"],
    ]),
  ];
  if (series.some((each) => last(each) < 0)) panels.push(linearPanel(series));
  return { series, panels, keys: [...keys, GUIDE] };
}

/** A learner can beat every single action, and a log axis cannot show that. */
function linearPanel(series: Series[]): Panel {
  const range = padded(rangeOf(series.flatMap(({ y, band = [] }) => [y, ...band].flat())), 0.05);
  return {
    kind: "signed regret",
    x: { ...roundAxis(series), log: false, range: [0, roundAxis(series).range[1]] },
    y: { title: "regret, on linear axes", range },
    marks: (view) => seriesMarks(series, view, "linear"),
    outside: { marks: (view) => seriesMarkers(series, view, "linear") },
  };
}
