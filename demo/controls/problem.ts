/** The controls of a linear problem: its kind, its size, and its ratio or conditioning. */
import { PROBLEMS } from "../examples.js";
import { formatCount } from "../format.js";
import { type Draft, draftOf, taskOf, textOf } from "../job.js";
import { type Binding, type Control, type Editor, specOf } from "./control.js";
import { menu, slider } from "./inputs.js";

const KINDS: Record<keyof typeof PROBLEMS, string> = {
  bilinear: "Bilinear game",
  "least-squares": "Least squares",
  stream: "Least squares on a stream",
  iid: "Matrix of independent entries",
  disk: "Eigenvalues on a disk",
  uniform: "Eigenvalues on an interval",
};
const ROLES = { operator: "The operator A", bilinear: "A game's M", "least-squares": "The data X of least squares" };

const SIZES = [8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096];
const RATIOS = [0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 0.9375, 1, 1.0625, 1.125, 1.25, 1.5, 2, 3, 4];
const CONDITIONS = [2, 3, 4, 6, 9, 14, 19, 30, 50, 100, 200, 500, 1000, 10_000];

export function hasProblem(spec: Draft): boolean {
  return ["estimate", "fit", "tune", "spectrum"].includes(taskOf(spec));
}

/** As the menu has it. */
function kindOf({ problem }: Draft): string {
  const { kind, samples } = draftOf(problem);
  return kind === "least-squares" && samples === "stream" ? samples : textOf(kind);
}

/** The noise has a control of its own, and stays as that shows it. */
export function withProblem(spec: Draft, problem: Draft): Draft {
  return { ...spec, problem: { ...problem, noise: draftOf(spec.problem).noise } };
}

/**
 * @param kinds Those that it is shown for.
 * @param keys The fields of the problem that it sets.
 */
function inProblem<Value>(
  label: string,
  kinds: string[],
  keys: string[],
  read: (problem: Draft) => Value,
  write: (value: NonNullable<Value>, problem: Draft) => Draft,
): Binding<Value> {
  return {
    label,
    suits: (spec) => kinds.includes(kindOf(spec)),
    fields: () => keys.map((key) => `problem.${key}`),
    read: (spec) => read(draftOf(spec.problem)),
    write(value, spec): Draft {
      const problem = draftOf(spec.problem);
      return { ...spec, problem: { ...problem, ...write(value as NonNullable<Value>, problem) } };
    },
  };
}

type Amount = number | undefined;

const numberIn = (value: unknown): number => (typeof value === "number" ? value : Number.NaN);
const tidy = (value: number): number => Number(value.toPrecision(8));
const rounded = (value: number): string => value.toLocaleString("en-US", { maximumSignificantDigits: 4 });

function kindControl(editor: Editor): Control {
  /** Each kind comes back as it was left. */
  const left: Record<string, Draft> = { ...PROBLEMS };
  const binding: Binding<string> = {
    label: "Problem",
    fields: () => ["problem.kind"],
    read: kindOf,
    write: (kind, spec) => withProblem(spec, left[kind]),
  };
  return menu(editor, binding, () => {
    const spec = specOf(editor);
    left[kindOf(spec)] = draftOf(spec.problem);
    return { ...KINDS, ...("matrix" in left && { matrix: "Your matrix" }) };
  });
}

function sizeControl(editor: Editor, kinds: string[], key: string): Control {
  const read = (problem: Draft): number => numberIn(problem[key]);
  return slider(
    editor,
    inProblem<Amount>("Size", kinds, [key], read, (size) => ({ [key]: size })),
    SIZES,
  );
}

/** The ratio is `over` / `under`, and the size is `under`. */
function rectangleControls(editor: Editor, kind: string, over: string, under: string, shape: string[]): Control[] {
  const ratioOf = (problem: Draft): number => numberIn(problem[over]) / numberIn(problem[under]);
  const sideFor = (ratio: number, size: unknown): number => Math.max(1, Math.round(ratio * numberIn(size)));
  // Kept, so that dragging through small sizes does not round the ratio away.
  let wanted = 1;
  function resize(size: number, problem: Draft): Draft {
    if (sideFor(wanted, problem[under]) !== problem[over]) wanted = ratioOf(problem) || 1;
    return { [over]: sideFor(wanted, size), [under]: size };
  }
  function reshape(ratio: number, problem: Draft): Draft {
    wanted = ratio;
    return { [over]: sideFor(ratio, problem[under]) };
  }
  const size = inProblem<Amount>(
    "Size",
    [kind],
    shape,
    (problem) => ratioOf(problem) && numberIn(problem[under]),
    resize,
  );
  const ratio = inProblem<Amount>(`Ratio of ${over} to ${under}`, [kind], shape, ratioOf, reshape);
  const describe = (_: number, { problem }: Draft): string =>
    shape.map((key) => formatCount(numberIn(draftOf(problem)[key]))).join(" × ");
  return [slider(editor, size, SIZES, describe), slider(editor, ratio, RATIOS, rounded)];
}

const [ON_INTERVAL, ROUND] = [
  ["uniform", "beta"],
  ["iid", "disk", "circle"],
];

const CONDITIONING = [
  inProblem<Amount>(
    "Condition number",
    ON_INTERVAL,
    ["min", "max"],
    ({ min, max }) => numberIn(max) / numberIn(min),
    (condition, { max }) => ({ min: tidy(numberIn(max) / condition) }),
  ),
  inProblem<Amount>(
    "Condition number",
    ROUND,
    ["center", "radius"],
    ({ center, radius }) => (numberIn(center) + numberIn(radius)) / (numberIn(center) - numberIn(radius)),
    (condition, { center }) => ({ radius: tidy((numberIn(center) * (condition - 1)) / (condition + 1)) }),
  ),
];

export function problemControls(editor: Editor): Control[] {
  const role = inProblem(
    "The matrix is",
    ["matrix"],
    ["as"],
    ({ as }) => textOf(as ?? "operator"),
    (as) => ({ as }),
  );
  return [
    kindControl(editor),
    ...rectangleControls(editor, "bilinear", "rows", "cols", ["rows", "cols"]),
    ...rectangleControls(editor, "least-squares", "features", "samples", ["samples", "features"]),
    sizeControl(editor, ["stream"], "features"),
    sizeControl(editor, [...ON_INTERVAL, ...ROUND], "dim"),
    ...CONDITIONING.map((binding) => slider(editor, binding, CONDITIONS, rounded)),
    menu(editor, role, ROLES),
  ];
}
