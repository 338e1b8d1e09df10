/** The picture of any result. A sweep's is made of its points'. */
import { formatCount } from "../../base/format.js";
import { mapPaths } from "../../base/spec/paths.js";
import type { Result } from "../../runtime/result.js";
import { refuseLargeSweep } from "../choices.js";
import type { Choices, Key, Picture } from "../presentation/picture.js";
import { type Kind, viewOf } from "../views.js";
import { describePoint } from "./points.js";
import type { SweepResult } from "./sweep.js";

const MOST_NOTES = 8;

export function pictureOf(kind: Kind, result: Result<object>, given: Choices): Picture {
  const results = "points" in result ? (result as SweepResult).points.map((point) => point.result) : [result];
  const { picture, defaults } = viewOf(kind);
  const choices = { ...defaults?.(results, given), ...given };
  // A title names a file without its folders.
  const single = (one: Result<object>): Picture =>
    picture({ ...one, spec: mapPaths(one.spec, (path) => path.replace(/^.*[\\/]/, "")) }, choices);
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
