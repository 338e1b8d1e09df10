// Adds a batch's values to the table, reading each once. A workgroup takes one cell of a PART of the instances.
// Constants: THREADS; LINES, the bins that it adds up in its own memory first; PART, at most 2^14, so that a Line's
// sums fit. Needs wide.wgsl, places.wgsl and table.wgsl.

struct Params {
  instances: u32,
  cells: u32,
  slots: u32,
  firstGroup: u32,
}

// What the host hears of a workgroup's values.
struct Survey {
  low: Place,
  high: Place,
  highInstance: u32,
  notFinite: u32,
  claimedSlots: u32,
  leftOver: u32,
}

// The same while threads add to it. Each extreme is written so that it is the largest, and above the zero it starts from.
struct Findings {
  lowKey: atomic<i32>,
  lowOffset: atomic<i32>,
  highKey: atomic<i32>,
  highOffset: atomic<i32>,
  highInstance: atomic<u32>,
  notFinite: atomic<u32>,
  claimedSlots: atomic<u32>,
  leftOver: atomic<u32>,
}

// Only a bin that has its home in the table gets a line, so the line need not hold its slot.
struct Line {
  tag: atomic<u32>,
  // The high word of the squares is above the count's bits.
  count: atomic<u32>,
  sum: atomic<u32>,
  squares: atomic<u32>,
}

const COUNT_BITS = 15u;

@group(0) @binding(0) var<uniform> params: Params;
// Indexed by cell, then instance. A value that finds no room in the table is replaced by its tag and its offset.
@group(0) @binding(1) var<storage, read_write> values: array<Wide>;
// Indexed by part, then cell.
@group(0) @binding(3) var<storage, read_write> surveys: array<Survey>;

var<workgroup> lines: array<Line, LINES>;
var<workgroup> found: Findings;

// Whether there was room.
fn tally(cell: u32, tag: u32, offset: u32) -> bool {
  let line = tag % LINES;
  let square = squareOf(offset);
  var held = atomicLoad(&lines[line].tag);
  if (held != tag) {
    let slot = slotFor(cell, tag);
    if (slot == NO_SLOT) {
      return false;
    }
    if (held == 0u && slot == homeOf(cell, tag)) {
      atomicCompareExchangeWeak(&lines[line].tag, 0u, tag);
    }
    addToBin(slot, 1u, offset, square);
    return true;
  }
  atomicAdd(&lines[line].sum, offset);
  let high = square.y + u32(atomicAdd(&lines[line].squares, square.x) > ~square.x);
  atomicAdd(&lines[line].count, 1u + (high << COUNT_BITS));
  return true;
}

fn emptyLine(cell: u32, line: u32) {
  let count = atomicLoad(&lines[line].count);
  if (count > 0u) {
    let slot = homeOf(cell, atomicLoad(&lines[line].tag));
    let squares = vec2u(atomicLoad(&lines[line].squares), count >> COUNT_BITS);
    addToBin(slot, count % (1u << COUNT_BITS), atomicLoad(&lines[line].sum), squares);
  }
}

// Atomics have 32 bits. So the keys go first, then the offsets at those keys, then the first instance that has both.
fn joinExtremes(low: Place, high: Place, instance: u32) {
  atomicMax(&found.lowKey, NO_KEY - low.key);
  atomicMax(&found.highKey, NO_KEY + high.key);
  workgroupBarrier();
  if (atomicLoad(&found.lowKey) == NO_KEY - low.key) {
    atomicMax(&found.lowOffset, FULL_OFFSET - low.offset);
  }
  let hasKey = atomicLoad(&found.highKey) == NO_KEY + high.key;
  if (hasKey) {
    atomicMax(&found.highOffset, FULL_OFFSET + high.offset);
  }
  workgroupBarrier();
  if (hasKey && atomicLoad(&found.highOffset) == FULL_OFFSET + high.offset) {
    atomicMax(&found.highInstance, ~instance);
  }
  workgroupBarrier();
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let group = params.firstGroup + id.x;
  let cell = group % params.cells;
  let first = group / params.cells * PART;
  var low = Place(NO_KEY, 0);
  var high = Place(-NO_KEY, 0);
  var highInstance = 0u;
  var leftOver = 0u;
  for (var instance = first + thread; instance < min(first + PART, params.instances); instance += THREADS) {
    let at = cell * params.instances + instance;
    let value = values[at];
    if (!isFiniteBits(value.bits)) {
      atomicStore(&found.notFinite, 1u);
    }
    let place = placeOf(value);
    if (isBelow(place, low)) {
      low = place;
    }
    if (isBelow(high, place)) {
      high = place;
      highInstance = instance;
    }
    if (!tally(cell, tagOf(place.key), u32(abs(place.offset)))) {
      values[at] = Wide(tagOf(place.key), abs(place.offset));
      leftOver++;
    }
  }
  atomicAdd(&found.claimedSlots, claimedSlots);
  atomicAdd(&found.leftOver, leftOver);
  joinExtremes(low, high, highInstance);

  for (var line = thread; line < LINES; line += THREADS) {
    emptyLine(cell, line);
  }
  if (thread == 0u) {
    surveys[group] = Survey(
      Place(NO_KEY - atomicLoad(&found.lowKey), FULL_OFFSET - atomicLoad(&found.lowOffset)),
      Place(atomicLoad(&found.highKey) - NO_KEY, atomicLoad(&found.highOffset) - FULL_OFFSET),
      ~atomicLoad(&found.highInstance),
      atomicLoad(&found.notFinite),
      atomicLoad(&found.claimedSlots),
      atomicLoad(&found.leftOver),
    );
  }
}
