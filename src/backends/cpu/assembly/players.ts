/** A game in which the players move one at a time, as `linear/players.ts` describes it in f64. */
import { data, measure, pieceLength, product } from "./operators";
import { add, dot, flushed, mad, mul, SMALL, splat, sub, V } from "./simd";

const F1 = 2;
const F2 = 3;
/** G[i][i], G[i][i + 1] and G[i][i + 2]. */
const ROW_BYTES: usize = 3 * V;

/** The state is e₁, e₂, r₁ and r₂. */
export function evaluatePlayers(x: usize, g: usize, count: usize, operator: i32, isMeasured: bool): void {
  const piece = V * pieceLength();
  for (let player: usize = 0; player < 2; player++) {
    const own = piece * player;
    // A player's move shows in the other one's residual.
    const other = piece * (1 - player);
    if (operator === (player ? F1 : F2)) {
      memory.fill(g + own, 0, piece);
      memory.fill(g + 2 * piece + other, 0, piece);
    } else {
      memory.copy(g + own, x + 2 * piece + own, piece);
      product(x + other, g + 2 * piece + other, count, true, true);
    }
    if (isMeasured) measure(dot(x + own, x + own, count), dot(x + 2 * piece + own, x + 2 * piece + own, count));
  }
}

/** Lays a tridiagonal's links out as five bands. */
export function widenLinks(links: usize, size: usize, bands: usize): void {
  for (let i: usize = 0; i < size; i++) memory.copy(bands + ROW_BYTES * i, links + 2 * V * i, 2 * V);
}

/**
 * Makes the start of the current operator from the two players' vectors.
 * @param terms A shift and a weight for each term of the root.
 * @param work Four SIMD vectors for each row.
 */
export function startPlayers(state: usize, first: usize, second: usize, terms: usize, count: usize, work: usize): void {
  const piece = V * pieceLength();
  const size = pieceLength() - 2;
  memory.fill(state, 0, 4 * piece);
  memory.copy(state, first, V * size);
  memory.copy(state + piece, second, V * size);
  const bound = largestRowSum(size);
  for (let term = terms; term < terms + 8 * count; term += 8) {
    const shift = mul(bound, v128.load32_splat(term));
    const weight = mul(f32x4.sqrt(bound), v128.load32_splat(term, 4));
    factorise(size, shift, work);
    addRootTerm(state + piece, state + 2 * piece, size, shift, weight, work);
    addRootTerm(state, state + 3 * piece, size, shift, f32x4.neg(weight), work);
  }
}

/** Gershgorin's bound on the eigenvalues. */
function largestRowSum(size: usize): v128 {
  let bound = splat(1e-20);
  let fromBefore = splat(0);
  let fromTwoBefore = fromBefore;
  for (let row = data; row < data + ROW_BYTES * size; row += ROW_BYTES) {
    const near = f32x4.abs(v128.load(row, 16));
    const far = f32x4.abs(v128.load(row, 32));
    bound = f32x4.pmax(bound, add(add(v128.load(row), fromBefore), add(near, far)));
    fromBefore = add(near, fromTwoBefore);
    fromTwoBefore = far;
  }
  return bound;
}

/** G + shift·I = L D Lᵀ. Row i of `work` gets 1/D[i], L[i + 1][i] and L[i + 2][i]. */
function factorise(size: usize, shift: v128, work: usize): void {
  let taken = splat(0);
  let takenNext = taken;
  let crossed = taken;
  for (let at: usize = 0; at < ROW_BYTES * size; at += ROW_BYTES) {
    const inverse = f32x4.div(splat(1), f32x4.pmax(shift, sub(add(v128.load(data + at), shift), taken)));
    const near = sub(v128.load(data + at, 16), crossed);
    const far = v128.load(data + at, 32);
    v128.store(work + at, inverse);
    v128.store(work + at, mul(near, inverse), 16);
    v128.store(work + at, mul(far, inverse), 32);
    taken = mad(takenNext, mul(near, inverse), near);
    takenNext = mul(mul(far, inverse), far);
    crossed = mul(mul(near, inverse), far);
  }
}

/** root += weight·(x − shift·(G + shift·I)⁻¹x). The vector after the factors is overwritten. */
function addRootTerm(x: usize, root: usize, size: usize, shift: v128, weight: v128, factors: usize): void {
  const solved = factors + ROW_BYTES * size;
  const small = v128.load32_splat(SMALL);
  let taken = splat(0);
  let takenNext = taken;
  for (let i: usize = 0; i < size; i++) {
    const entry = flushed(sub(v128.load(x + V * i), taken), small);
    v128.store(solved + V * i, entry);
    taken = mad(takenNext, v128.load(factors + ROW_BYTES * i, 16), entry);
    takenNext = mul(v128.load(factors + ROW_BYTES * i, 32), entry);
  }
  let next = splat(0);
  let afterNext = next;
  for (let i = size; i-- > 0; ) {
    const row = factors + ROW_BYTES * i;
    const beyond = mad(mul(v128.load(row, 16), next), v128.load(row, 32), afterNext);
    afterNext = next;
    next = flushed(sub(mul(v128.load(solved + V * i), v128.load(row)), beyond), small);
    v128.store(root + V * i, mad(v128.load(root + V * i), weight, sub(v128.load(x + V * i), mul(shift, next))));
  }
}
