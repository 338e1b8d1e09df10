// A lane's blocks, in storage, where they are too many for registers. Such a team fills its workgroup, so it is live.

@group(0) @binding(4) var<storage, read_write> owned: array<Owned>;

// As a constant, it would let a compiler unroll the loops and fill its registers with the blocks.
var<private> OWNED: u32;
var<private> firstOwned: u32;

fn openShare(ids: ThreadIds) {
  OWNED = params.owned;
  firstOwned = firstStored(ids);
}

fn place(j: u32) -> u32 {
  return firstOwned + j * LANES;
}

fn setOwned(j: u32, block: Owned) {
  owned[place(j)] = block;
}

fn saveShare(ids: ThreadIds) {}

fn restoreShare(ids: ThreadIds) {}
