/** What makes a problem look like data: a covariance, noise in the labels and the gradients, and the loss. */
import { type Draft, draftOf, hasRows, listOf } from "../job.js";
import { valueAt, withValue } from "../paths.js";
import { amountAt, atPath, type Binding, type Control, type Editor } from "./control.js";
import { menu, orNone, slider } from "./inputs.js";

const NOISES = [0, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];
const EXPONENTS = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3];

const isLeastSquares = ({ problem }: Draft): boolean => draftOf(problem).kind === "least-squares";

const COVARIANCE: Binding<number | undefined> = {
  ...atPath("problem.covariance", "Power-law covariance", "Feature j has the variance j to minus this power."),
  suits: isLeastSquares,
  // Another kind of covariance, from a link, has no exponent.
  read: (spec) => (valueAt(spec, "problem.covariance") ? Number(valueAt(spec, "problem.covariance.exponent")) : 0),
  write: (exponent, spec) => withValue(spec, "problem.covariance", exponent ? { kind: "power", exponent } : undefined),
};

const MEASURE: Binding<string> = {
  ...atPath("metrics", "Judge by"),
  suits: hasRows,
  read: ({ metrics }) => (listOf(metrics).includes("loss") && !listOf(metrics).includes("dist") ? "loss" : "dist"),
  write: (metric, spec) => ({ ...spec, metrics: metric === "loss" ? [metric] : undefined }),
};

export function dataControls(editor: Editor): Control[] {
  const labels = amountAt("problem.labelNoise", "Label noise", "Only a mini-batch feels it.");
  return [
    slider(editor, amountAt("problem.noise", "Gradient noise", "Its length, at each evaluation."), NOISES, orNone),
    slider(editor, COVARIANCE, EXPONENTS, orNone),
    slider(editor, { ...labels, suits: isLeastSquares }, NOISES, orNone),
    menu(editor, MEASURE, { dist: "The distance to the solutions", loss: "The loss" }),
  ];
}
