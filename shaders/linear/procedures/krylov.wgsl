// A turn writes a column of the Hessenberg matrix, as src/linear/krylov.ts does. Constant: SYMMETRIC.
// Needs turns.wgsl.

fn basisSlot(k: u32) -> u32 {
  return 1u + select(k, k % 2u, SYMMETRIC);
}

fn writeEntry(seat: Seat, row: u32, column: u32, value: f32) {
  if (seat.live && seat.lane == 0u && (!SYMMETRIC || row >= column)) {
    writeCell(seat, row + select(column * (column + 3u) / 2u, column, SYMMETRIC), wide(value, 0));
  }
}

// Makes x a unit vector, or zero if its squared length is not above `floor`, and gives the length.
fn normalise(seat: Seat, floor: f32) -> f32 {
  var term = Sum();
  for (var j = 0u; j < OWNED; j++) {
    term.x += lengthSquared(own.x[j]);
  }
  let length2 = total(seat, term).x;
  let factor = select(0.0, inverseSqrt(max(length2, NEGLIGIBLE)), length2 > max(floor, NEGLIGIBLE));
  for (var j = 0u; j < OWNED; j++) {
    own.x[j] *= factor;
  }
  return length2 * factor;
}

fn takeTurn(seat: Seat, column: u32) {
  if (column == 0u) {
    normalise(seat, 0.0);
  }
  apply(seat);
  for (var j = 0u; j < OWNED; j++) {
    store(seat, basisSlot(column), j, own.x[j]);
    own.x[j] = gradient(own.x[j], products[j]);
  }
  // What is taken out is the product's squared length, but for the little that is left when that matters.
  var removed = 0.0;
  for (var row = select(0u, max(column, 1u) - 1u, SYMMETRIC); row <= column; row++) {
    var term = Sum();
    for (var j = 0u; j < OWNED; j++) {
      term.x += dot(own.x[j], load(seat, basisSlot(row), j));
    }
    let overlap = total(seat, term).x;
    for (var j = 0u; j < OWNED; j++) {
      own.x[j] -= overlap * load(seat, basisSlot(row), j);
    }
    writeEntry(seat, row, column, overlap);
    removed += overlap * overlap;
  }
  writeEntry(seat, column + 1u, column, normalise(seat, NOISE * NOISE * removed));
}
