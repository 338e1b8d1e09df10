/** Bins the values of one cell into the sparse histogram of `math/statistics/summary.ts`. */

/** A value's place within its bin is the low 17 bits of its mantissa. */
const OFFSET_BITS = 17;
const FULL = 1 << OFFSET_BITS;
/** The scratch is a dense histogram of 16-byte bins, then a byte for every eight bins that marks them as used. */
const BIN_BYTES: usize = 16;

/** For `binOrdinary`, in memory so that V8 keeps them in registers. */
const CONSTANTS: usize = memory.data<i32>([1, FULL - 1, 0x800000, 0x7f7fffff, 3900]);

export function scratchBytes(maxKey: usize): usize {
  return (BIN_BYTES + 1) * (2 * maxKey + 64);
}

function writeExtreme(at: usize, packed: i64): void {
  store<f64>(at, <f64>(packed >> 32));
  store<f64>(at, <f64>(<i32>packed - FULL) / FULL, 8);
}

// @inline
function tally(scratch: usize, marks: usize, index: usize, sums: v128): void {
  const bin = scratch + BIN_BYTES * index;
  v128.store(bin, i64x2.add(v128.load(bin), sums));
  store<u8>(marks + (index >> 3), 1);
}

/** Orders positive values by their key and the top of their offset. */
const RANK_SHIFT = 6;

function rankOf(packed: i64): i32 {
  return ((<i32>(packed >> 32)) << (OFFSET_BITS - RANK_SHIFT)) + ((<i32>packed - FULL - 1) >> RANK_SHIFT);
}

/** Bins whole groups of four while they are positive, in range and well within the extremes. Returns where it stopped. */
function binOrdinary(
  from: usize,
  end: usize,
  scratch: usize,
  marks: usize,
  maxKey: i32,
  lowest: i64,
  highest: i64,
): usize {
  const low = i32x4.splat(rankOf(lowest));
  const high = i32x4.splat(rankOf(highest));
  const one = i32x4.splat(load<i32>(CONSTANTS));
  const offsetMask = i32x4.splat(load<i32>(CONSTANTS, 4));
  const smallest = i32x4.splat(load<i32>(CONSTANTS, 8));
  const largest = i32x4.splat(load<i32>(CONSTANTS, 12));
  const farthest = i32x4.splat(load<i32>(CONSTANTS, 16));
  const firstKey = i32x4.splat(maxKey / 2 + 1 - 64 * 127);
  const origin = scratch + BIN_BYTES * maxKey;
  const originMark = marks + (maxKey >> 3);
  let at = from;
  for (; at < end; at += 32) {
    const below = i32x4.sub(v128.load(at), one);
    const exponents = v128.load(at, 16);
    const keys = i32x4.add(i32x4.add(i32x4.shr_s(below, OFFSET_BITS), i32x4.shl(exponents, 6)), firstKey);
    const within = v128.and(below, offsetMask);
    const ranks = i32x4.add(i32x4.shl(keys, OFFSET_BITS - RANK_SHIFT), i32x4.shr_u(within, RANK_SHIFT));
    const normal = v128.and(i32x4.gt_s(below, smallest), i32x4.gt_s(largest, below));
    const between = v128.and(i32x4.gt_s(ranks, low), i32x4.gt_s(high, ranks));
    if (!i32x4.all_true(v128.and(v128.and(normal, between), i32x4.gt_s(farthest, i32x4.abs(exponents))))) break;
    const offsets = i32x4.add(within, one);
    const counts = i64x2.shr_u(one, 32);
    const sums01 = v128.or(i64x2.shl(i64x2.extend_low_i32x4_u(offsets), 16), counts);
    const sums23 = v128.or(i64x2.shl(i64x2.extend_high_i32x4_u(offsets), 16), counts);
    const squares01 = i64x2.extmul_low_i32x4_u(offsets, offsets);
    const squares23 = i64x2.extmul_high_i32x4_u(offsets, offsets);
    tally(origin, originMark, i32x4.extract_lane(keys, 0), v128.shuffle<i64>(sums01, squares01, 0, 2));
    tally(origin, originMark, i32x4.extract_lane(keys, 1), v128.shuffle<i64>(sums01, squares01, 1, 3));
    tally(origin, originMark, i32x4.extract_lane(keys, 2), v128.shuffle<i64>(sums23, squares23, 0, 2));
    tally(origin, originMark, i32x4.extract_lane(keys, 3), v128.shuffle<i64>(sums23, squares23, 1, 3));
  }
  return at;
}

/** Returns the number of bins, or −1 if a value is not finite. `values` is laid out as `../block.ts` says. */
export function binCell(
  values: usize,
  count: usize,
  first: f64,
  scratch: usize,
  maxKey: i32,
  keys: usize,
  sums: usize,
  extremes: usize,
): i32 {
  const marks = scratch + BIN_BYTES * (2 * maxKey + 64);
  const keyOfOne = maxKey / 2;
  let lowest = i64.MAX_VALUE;
  let highest = i64.MIN_VALUE;
  let highestAt: usize = 0;
  for (let i: usize = 0; i < count; i++) {
    if (i > 0 && (i & 3) === 0 && lowest > 0) {
      i =
        (binOrdinary(values + 8 * i, values + 8 * (count & ~3), scratch, marks, maxKey, lowest, highest) - values) / 8;
      if (i === count) break;
    }
    const at = values + 4 * (i + (i & ~3));
    const bits = load<i32>(at);
    const magnitude = bits & 0x7fffffff;
    const exponent = load<i32>(at, 16);
    // Less one, so that a bin is closed at its top.
    let key = ((magnitude - 1) >> OFFSET_BITS) + 64 * (exponent - 127) + keyOfOne + 1;
    let offset = ((magnitude - 1) & (FULL - 1)) + 1;
    if (<u32>(magnitude - 0x800000) >= 0x7f000000 || <u32>(exponent + 3900) > 7800) {
      if (magnitude >= 0x7f800000) return -1;
      if (magnitude < 0x800000) {
        key = 0;
        offset = 0;
      } else if (abs(exponent) > 8192 || key < 1 || key > maxKey) {
        key = exponent < 0 ? 1 : maxKey;
        offset = FULL;
      }
    }
    const sign = bits >> 31;
    key = (key ^ sign) - sign;
    tally(scratch, marks, key + maxKey, i64x2(((<i64>offset) << 16) + 1, <i64>offset * <i64>offset));
    const packed = ((<i64>key) << 32) + <i64>((offset ^ sign) - sign + FULL);
    if (packed < lowest) lowest = packed;
    if (packed > highest) {
      highest = packed;
      highestAt = i;
    }
  }
  writeExtreme(extremes, lowest);
  writeExtreme(extremes + 16, highest);
  store<f64>(extremes, first + <f64>highestAt, 32);
  return collect(scratch, marks, <i32>(lowest >> 32) + maxKey, <i32>(highest >> 32) + maxKey, maxKey, keys, sums);
}

/** Moves the used bins out of the scratch, and leaves it clean. */
function collect(scratch: usize, marks: usize, low: i32, high: i32, maxKey: i32, keys: usize, sums: usize): i32 {
  let made = 0;
  for (let word = low >> 6; word <= high >> 6; word++) {
    let used = load<u64>(marks + 8 * word);
    if (used !== 0) store<u64>(marks + 8 * word, 0);
    for (; used !== 0; used &= used - 1) {
      const from = 64 * word + <i32>ctz(used);
      let filled = 0;
      for (let k = 0; k < 8; k++) filled |= i32(load<u16>(scratch + BIN_BYTES * (from + k)) !== 0) << k;
      for (; filled !== 0; filled &= filled - 1) {
        const index = from + ctz(filled);
        const bin = scratch + BIN_BYTES * index;
        const packed = load<i64>(bin);
        store<i32>(keys + 4 * made, index - maxKey);
        store<f64>(sums + 24 * made, <f64>(packed & 0xffff));
        store<f64>(sums + 24 * made, <f64>(packed >> 16) * (1.0 / FULL), 8);
        store<f64>(sums + 24 * made, <f64>load<i64>(bin, 8) * (1.0 / FULL / FULL), 16);
        v128.store(bin, i64x2.splat(0));
        made++;
      }
    }
  }
  return made;
}
