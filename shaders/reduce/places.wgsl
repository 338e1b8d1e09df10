// Where a value falls among the bins of src/math/statistics/summary.ts. Constants: OCTAVES, MAX_KEY. Needs wide.wgsl.

// An offset is in units of 2^−17 of a bin, and has its value's sign.
struct Place {
  key: i32,
  offset: i32,
}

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

fn isBelow(a: Place, b: Place) -> bool {
  return a.key < b.key || (a.key == b.key && a.offset < b.offset);
}

// A key in the bits of a NaN, so that it differs from any value and from an empty slot.
fn tagOf(key: i32) -> u32 {
  return 0x7f800000u | u32(key + MAX_KEY);
}

// The square has up to 35 bits. Its high word comes from offset = 2^16 a + b, where a ≤ 2.
fn squareOf(offset: u32) -> vec2u {
  let a = offset >> 16u;
  let b = offset & 0xffffu;
  return vec2u(offset * offset, a * a + ((2u * a * b + ((b * b) >> 16u)) >> 16u));
}
