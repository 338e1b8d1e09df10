// Multiplies by a symmetric matrix with five bands, which the operator's `prepare` loads. Needs neighbours.wgsl.

// The entries in columns i, i + 1 and i + 2: for this lane's blocks, and for the block before them.
var<private> upper: array<mat3x4f, OWNED>;
var<private> upperBefore: mat3x4f;

fn multiply(ids: ThreadIds, turn: u32) {
  for (var part = 0u; part < PARTS; part++) {
    var before = entriesBefore(ids, turn, part);
    let beyond = entriesAfter(ids, turn, part);
    var above = upperBefore;
    for (var j = 0u; j < OWNED; j++) {
      let x = partOf(state.x[j], part);
      let after = select(beyond, partOf(state.x[min(j + 1u, OWNED - 1u)], part), j + 1u < OWNED);
      let g = upper[j];
      let lower = twoOn(above[2], g[2]) * twoOn(before, x) + vec4f(above[1].w, g[1].xyz) * vec4f(before.w, x.xyz);
      products[j] = withPart(products[j], part, lower + g[0] * x + g[1] * oneOn(x, after) + g[2] * twoOn(x, after));
      before = x;
      above = g;
    }
  }
}
