import { expect } from "vitest";

const SUMS = ["mean", "sampleMean", "stderr", "weights", "lower", "upper"];

/** Two results of one job on one back end: all but the sums are equal, and those differ by rounding. */
export function expectSameResult(actual, expected) {
  const compare = (a, b, path: string[]) => {
    if (typeof a === "number" && path.some((key) => SUMS.includes(key)))
      // Each of up to a million terms rounds once, and a standard error is a difference of such sums.
      return expect(Math.abs(a - b), path.join(".")).toBeLessThanOrEqual(1e-9 * Math.abs(b) + 1e-14);
    // A slope over a decade moves by about the relative change in the means that it is fitted to.
    if (path.slice(-2).join(".") === "exponent.value")
      return expect(Math.abs(a - b), path.join(".")).toBeLessThanOrEqual(2e-9);
    if (typeof a !== "object" || a === null) return expect(a, path.join(".")).toBe(b);
    expect(Object.keys(a).sort(), path.join(".")).toEqual(Object.keys(b).sort());
    for (const key of Object.keys(a).filter((name) => name !== "seconds")) compare(a[key], b[key], [...path, key]);
  };
  const [a, b] = [actual, expected].map(({ run, warnings, ...rest }) =>
    JSON.parse(JSON.stringify({ ...rest, instances: run.instances, tails: run.tails })),
  );
  compare(a, b, []);
}
