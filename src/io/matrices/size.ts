import { formatCount } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";

/** Why an array of the shape that a header claims cannot be held, if so. */
export function faultOfShape(shape: number[], kind: "dense" | "sparse"): string | undefined {
  const size = `the size ${shape.map(formatCount).join(" × ")}`;
  if (shape.includes(0)) return `${size} is empty`;
  if (kind === "dense" && shape.reduce((product, side) => product * side, 1) > LIMITS.fileEntries)
    return `${size} is past the limit of ${formatCount(LIMITS.fileEntries)} entries`;
  if (kind === "sparse" && Math.max(...shape) > LIMITS.sparseSide)
    return `${size} is past the limit of ${formatCount(LIMITS.sparseSide)} on a side`;
  return undefined;
}
