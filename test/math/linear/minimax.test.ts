import { expect, test } from "vitest";
import { theory } from "../../support/theory.js";

const across = (min, max) => Array.from({ length: 21 }, (_, k) => min + ((max - min) * k) / 20);
const worstOn = async (values, method, steps = 60) =>
  (await theory({ kind: "eigenvalues", dim: 4, values }, method, steps)).dist2.worstCase;

test("on two clusters, every second step of worst-case has Chebyshev's polynomial in the squared distance", async () => {
  const worst = await worstOn([...across(0.01, 0.1), ...across(0.91, 1)], "worst-case");
  const origin = (2 * 0.505 ** 2 - 0.495 ** 2 - 0.405 ** 2) / (0.495 ** 2 - 0.405 ** 2);
  for (let t = 2; t <= 60; t += 2) expect(worst[t] * Math.cosh((t / 2) * Math.acosh(origin)) ** 2).toBeCloseTo(1, 9);
  // The cyclic heavy ball's.
  expect(worst[60]).toBeLessThan(5e-16);
});

test.each([
  [[...across(0.01, 0.1), ...across(0.91, 1)]],
  [[...across(0.01, 0.02), ...across(0.7, 1)]],
  [[...across(1e-4, 0.49), ...across(0.51, 1)]],
  [across(1, 9)],
])("worst-case never rises, and at even steps is no worse than chebyshev: %#", async (values) => {
  const [ours, interval] = [await worstOn(values, "worst-case"), await worstOn(values, "chebyshev")];
  for (let t = 1; t <= 60; t++) expect(ours[t]).toBeLessThanOrEqual(t % 2 ? 1 : interval[t] * (1 + 1e-9));
});

test.each([[[3]], [[1, 4]]])("worst-case solves %j in two steps", async (values) => {
  for (const value of (await worstOn(values, "worst-case", 6)).slice(2)) expect(value).toBeLessThan(2 ** -100);
});
