// The bins that stay on the device from batch to batch: a hash table for each cell. Needs `params.slots`.

// The sums have 64 bits.
struct Bin {
  tag: atomic<u32>,
  count: atomic<u32>,
  sum: atomic<u32>,
  sumHigh: atomic<u32>,
  squares: atomic<u32>,
  squaresHigh: atomic<u32>,
}

// Indexed by cell, then slot.
@group(0) @binding(2) var<storage, read_write> bins: array<Bin>;

var<private> claimedSlots: u32;

const MOST_PROBES = 16u;
const NO_SLOT = 0xffffffffu;

// Neighbouring bins have neighbouring homes, so a histogram that is narrower than its table has no collision.
fn homeOf(cell: u32, tag: u32) -> u32 {
  return cell * params.slots + tag % params.slots;
}

// A weak exchange may fail for no reason. The tag then gets a second slot, and the host adds the two.
fn slotFor(cell: u32, tag: u32) -> u32 {
  // Steps of the golden section soon leave a run of full slots.
  let stride = ((params.slots * 633u) >> 10u) | 1u;
  for (var probe = 0u; probe < min(MOST_PROBES, params.slots); probe++) {
    let slot = homeOf(cell, tag + probe * stride);
    var held = atomicLoad(&bins[slot].tag);
    if (held == 0u) {
      let swap = atomicCompareExchangeWeak(&bins[slot].tag, 0u, tag);
      claimedSlots += u32(swap.exchanged);
      held = select(swap.old_value, tag, swap.exchanged);
    }
    if (held == tag) {
      return slot;
    }
  }
  return NO_SLOT;
}

fn addToBin(slot: u32, count: u32, sum: u32, squares: vec2u) {
  atomicAdd(&bins[slot].count, count);
  if (atomicAdd(&bins[slot].sum, sum) > ~sum) {
    atomicAdd(&bins[slot].sumHigh, 1u);
  }
  let high = squares.y + u32(atomicAdd(&bins[slot].squares, squares.x) > ~squares.x);
  if (high > 0u) {
    atomicAdd(&bins[slot].squaresHigh, high);
  }
}
