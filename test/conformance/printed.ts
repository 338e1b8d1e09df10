/** The methods as the papers print them, on the full operator, in f64. Nothing here is shared with the product. */

export const combine = (...terms) =>
  terms[0][1].map((_, i) => terms.reduce((sum, [weight, v]) => sum + weight * v[i], 0));
export const times = (A, x) => A.map((row) => row.reduce((sum, entry, j) => sum + entry * x[j], 0));
export const transpose = (A) => A[0].map((_, j) => A.map((row) => row[j]));

export function operatorOf(problem, matrix) {
  if (problem.kind !== "bilinear") return matrix;
  return [
    ...matrix.map((row) => [...Array(matrix.length).fill(0), ...row]),
    ...transpose(matrix).map((row) => [...row.map((entry) => -entry), ...Array(matrix[0].length).fill(0)]),
  ];
}

function* iterates(method, problem, F, gradient, start) {
  let [x, before, y, weights, delta] = [start, start, start, 1, 0];
  for (let t = 1; ; t++) {
    const { name, step, momentum, law } = method;
    let next = x;
    if (name === "average-case" && law.kind === "marchenko-pastur") {
      const rho = (1 + law.ratio) / Math.sqrt(law.ratio);
      delta = 1 / (-rho - delta);
      const [h, m] = [-delta / (law.variance * Math.sqrt(law.ratio)), 1 + rho * delta];
      const g = combine([1, F(combine([1, x], [-1, F(x)]))], [-1, F(x)]);
      next = combine([1, x], [-h, g], [m, before], [-m, x]);
    } else if (name === "average-case") {
      const beta = (problem.kind === "disk" ? t + 1 : 1) / (law.radius / law.center) ** (2 * t);
      y = combine([1, y], [-1 / law.center, F(y)]);
      next = combine([weights / (weights + beta), x], [beta / (weights + beta), y]);
      weights += beta;
    } else if (name === "gradient") next = combine([1, x], [-step, F(x)]);
    else if (name === "hamiltonian") next = combine([1, x], [-step, gradient(x)]);
    else if (name === "polyak") next = combine([1 + momentum, x], [-momentum, before], [-step, gradient(x)]);
    else if (name === "extragradient") next = combine([1, x], [-step, F(combine([1, x], [-step, F(x)]))]);
    else if (name === "optimistic") next = combine([1, x], [-2 * step, F(x)], [step, F(before)]);
    else if (name === "nesterov") {
      y = combine([1 + momentum, x], [-momentum, before]);
      next = combine([1, y], [-step, gradient(y)]);
    } else throw new Error(`no printed form of ${name}`);
    [x, before] = [next, x];
    yield x;
  }
}

/** dist² at each step, for a method of a replayed instance. */
export function printedCurve({ spec, matrix, start }, method) {
  const A = operatorOf(spec.problem, matrix);
  const At = transpose(A);
  const F = (x) => times(A, x);
  const run = iterates(method, spec.problem, F, (x) => times(At, F(x)), start);
  const points = [start, ...Array.from({ length: spec.steps }, () => run.next().value)];
  return points.map((x) => x.reduce((sum, entry) => sum + entry * entry, 0));
}
