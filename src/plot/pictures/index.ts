/** The picture of any result. A sweep's is made of its points'. */
import { formatCount } from "../../format.js";
import type { Result } from "../../result.js";
import { mapPaths } from "../../spec/paths.js";
import { describePoint } from "../../sweep/points.js";
import type { SweepResult } from "../../sweep/sweep.js";
import { type Choices, type Kind, refuseLargeSweep } from "../choices.js";
import type { Key, Picture } from "../picture.js";
import { defaultStatistic, estimatePicture, fitPicture, replayPicture, solvePicture } from "./convergence.js";
import { equilibriumPicture } from "./equilibrium.js";
import { regretPicture } from "./regret.js";
import { spectrumPicture } from "./spectrum.js";

const PICTURES: Record<Kind, (result: never, choices: Choices) => Picture> = {
  estimate: estimatePicture,
  replay: replayPicture,
  fit: fitPicture,
  solve: solvePicture,
  spectrum: spectrumPicture,
  regret: regretPicture,
  equilibrium: equilibriumPicture,
};

const MOST_NOTES = 8;

export function pictureOf(kind: Kind, result: Result<object>, given: Choices): Picture {
  // The panels of a sweep share a legend, so they share a default.
  const results = "points" in result ? (result as SweepResult).points.map((point) => point.result) : [result];
  const hasMeans = kind === "estimate" || kind === "fit";
  const choices: Choices = hasMeans ? { statistic: defaultStatistic(results as never[], given), ...given } : given;
  // A title names a file without its folders.
  const single = (one: Result<object>): Picture =>
    PICTURES[kind]({ ...one, spec: mapPaths(one.spec, (path) => path.replace(/^.*[\\/]/, "")) } as never, choices);
  if (!("points" in result)) return single(result);
  const { points, run, warnings } = result as SweepResult;
  refuseLargeSweep(points.length);
  const names = points.map(({ at }) => describePoint(at));
  const pictures = points.map((point) => single(point.result));
  const common = (part: "title" | "subtitle" | "notes"): string[] =>
    pictures[0][part].filter((text) => pictures.every((picture) => picture[part].includes(text)));
  const distinct = (part: "series" | "keys"): Key[] => [
    ...new Map(pictures.flatMap((picture) => picture[part]).map((key) => [key.label, key])).values(),
  ];
  const [title, subtitle, notes] = [common("title"), common("subtitle"), common("notes")];
  const own = pictures.flatMap((picture, k) =>
    picture.notes.filter((note) => !notes.includes(note)).map((note) => `At ${names[k]}: ${note}`),
  );
  const isSizeShared = points.every((point) => point.result.run.instances === points[0].result.run.instances);
  const sizeAt = (k: number): string => (isSizeShared ? "" : ` (n = ${formatCount(points[k].result.run.instances)})`);
  return {
    title: title.length > 0 ? title : [kind],
    subtitle,
    series: distinct("series"),
    keys: distinct("keys"),
    panels: pictures.flatMap(({ panels }, k) => panels.map((panel) => ({ ...panel, title: names[k] + sizeAt(k) }))),
    notes: [
      ...(run.partial ? warnings.slice(0, 1) : []),
      ...notes,
      ...(own.length > MOST_NOTES
        ? [...own.slice(0, MOST_NOTES - 1), `${own.length - MOST_NOTES + 1} more notes are left out.`]
        : own),
    ],
  };
}
