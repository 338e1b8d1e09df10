// A lane's OWNED blocks, in registers. Registers cannot be indexed, so every loop over the blocks is marked to be unrolled.

// Between dispatches.
@group(0) @binding(4) var<storage, read_write> savedBlocks: array<Owned>;

var<private> owned: array<Owned, OWNED>;

fn openShare(ids: ThreadIds) {}

fn place(j: u32) -> u32 {
  return j;
}

// These two serve the loops that run once, and would be slow to compile if they were unrolled.
fn getOwned(j: u32) -> Owned {
  var block = owned[0];
  for (var k = 0u; k < OWNED; k++) { // unrolled
    if (k > 0u && k == j) {
      block = owned[k];
    }
  }
  return block;
}

fn setOwned(j: u32, block: Owned) {
  for (var k = 0u; k < OWNED; k++) { // unrolled
    if (k == j) {
      owned[k] = block;
    }
  }
}

fn saveShare(ids: ThreadIds) {
  for (var j = 0u; j < OWNED; j++) {
    var block = getOwned(j);
    // No turn reads the last one's product, which then need not hold its registers to the end.
    block.product = Block();
    savedBlocks[firstStored(ids) + j * LANES] = block;
  }
}

fn restoreShare(ids: ThreadIds) {
  for (var j = 0u; j < OWNED; j++) {
    setOwned(j, savedBlocks[firstStored(ids) + j * LANES]);
  }
}
