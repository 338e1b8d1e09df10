// A turn writes a column of the Hessenberg matrix, as src/math/linear/krylov/arnoldi.ts does. Constant: SYMMETRIC.
// Needs turns.wgsl.

struct Owned {
  x: Block,
  product: Block,
  factors: Factors,
}

fn basisSlot(k: u32) -> u32 {
  return select(k, k % 2u, SYMMETRIC);
}

fn writeEntry(ids: ThreadIds, row: u32, column: u32, value: f32) {
  if (ids.live && ids.lane == 0u && (!SYMMETRIC || row >= column)) {
    writeCell(ids, row + select(column * (column + 3u) / 2u, column, SYMMETRIC), wide(value, 0));
  }
}

// Makes x a unit vector, or zero if its squared length is not above `floor`, and gives the length.
fn normalise(ids: ThreadIds, floor: f32) -> f32 {
  var term = Sum();
  for (var j = 0u; j < OWNED; j++) { // unrolled
    term.x += lengthSquared(owned[place(j)].x);
  }
  let length2 = total(ids, term).x;
  let factor = select(0.0, inverseSqrt(max(length2, NEGLIGIBLE)), length2 > max(floor, NEGLIGIBLE));
  for (var j = 0u; j < OWNED; j++) { // unrolled
    owned[place(j)].x *= factor;
  }
  return length2 * factor;
}

fn takeTurn(ids: ThreadIds, column: u32) {
  if (column == 0u) {
    normalise(ids, 0.0);
  }
  apply(ids);
  for (var j = 0u; j < OWNED; j++) { // unrolled
    store(ids, basisSlot(column), j, owned[place(j)].x);
    owned[place(j)].x = gradient(owned[place(j)].x, owned[place(j)].product);
  }
  // What is taken out is the product's squared length, but for the little that is left when that matters.
  var removed = 0.0;
  for (var row = select(0u, max(column, 1u) - 1u, SYMMETRIC); row <= column; row++) {
    var term = Sum();
    for (var j = 0u; j < OWNED; j++) { // unrolled
      term.x += dot(owned[place(j)].x, load(ids, basisSlot(row), j));
    }
    let overlap = total(ids, term).x;
    for (var j = 0u; j < OWNED; j++) { // unrolled
      owned[place(j)].x -= overlap * load(ids, basisSlot(row), j);
    }
    writeEntry(ids, row, column, overlap);
    removed += overlap * overlap;
  }
  writeEntry(ids, column + 1u, column, normalise(ids, NOISE * NOISE * removed));
}
