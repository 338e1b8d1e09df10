// What all of the reducer's kernels share: the bins of src/math/statistics/summary.ts.
// Constants: OCTAVES, MAX_KEY. Needs wide.wgsl.

struct Params {
  instances: u32,
  // Each cell is cut into this many parts, which the kernels take for cells of their own: all first parts come first.
  parts: u32,
  cells: u32,
  firstCell: u32,
  endCell: u32,
}

// An offset is in units of 2^−17 of a bin, and has its value's sign.
struct Place {
  key: i32,
  offset: i32,
}

struct Survey {
  low: Place,
  high: Place,
  highInstance: u32,
  bins: u32,
  notFinite: u32,
}

// The sums are 64-bit, with the low word first.
struct Bin {
  key: i32,
  count: u32,
  sum: vec2u,
  squares: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
// Indexed by cell, then instance.
@group(0) @binding(1) var<storage> values: array<Wide>;

const FULL_OFFSET = 1 << 17;
const NO_KEY = MAX_KEY + 1;

fn placeOf(value: Wide) -> Place {
  if (isZeroBits(value.bits)) {
    return Place(0, 0);
  }
  // One less, because a bin is closed at its top.
  let below = i32(value.bits & 0x7fffffffu) - 1;
  let key = (below >> 17u) + 1 + 64 * (clamp(value.exponent, -2 * OCTAVES, 2 * OCTAVES) + OCTAVES - 127);
  let kept = clamp(key, 1, MAX_KEY);
  let side = select(1, -1, value.bits >= 0x80000000u);
  return Place(side * kept, side * select(FULL_OFFSET, (below & (FULL_OFFSET - 1)) + 1, key == kept));
}

fn valueAt(cell: u32, instance: u32) -> Wide {
  return values[cell % params.cells * params.instances + instance];
}

fn placeAt(cell: u32, instance: u32) -> Place {
  return placeOf(valueAt(cell, instance));
}

// The square has up to 35 bits. Its high word comes from offset = 2^16 a + b, where a ≤ 2.
fn squareOf(offset: u32) -> vec2u {
  let a = offset >> 16u;
  let b = offset & 0xffffu;
  return vec2u(offset * offset, a * a + ((2u * a * b + ((b * b) >> 16u)) >> 16u));
}

// The least key of a cell that is greater than `key`.
fn keyAbove(cell: u32, key: i32) -> i32 {
  var least = i32(NO_KEY);
  for (var i = 0u; i < params.instances; i++) {
    let other = placeAt(cell, i).key;
    least = select(least, min(least, other), other > key);
  }
  return least;
}
