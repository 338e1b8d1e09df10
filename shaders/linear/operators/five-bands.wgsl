// For neighbours.wgsl: a symmetric matrix with five bands.

// The entries in columns i, i + 1 and i + 2.
alias Factors = mat3x4f;

fn bandsTimes(above: Factors, g: Factors, before: vec4f, x: vec4f, after: vec4f) -> vec4f {
  let lower = twoOn(above[2], g[2]) * twoOn(before, x) + vec4f(above[1].w, g[1].xyz) * vec4f(before.w, x.xyz);
  return lower + g[0] * x + g[1] * oneOn(x, after) + g[2] * twoOn(x, after);
}
