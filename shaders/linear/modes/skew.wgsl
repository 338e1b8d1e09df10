// A method on a game's operator. The state is (p, q) with e = p + A q, and the product is (H p, H q).
// See gameSpace in src/math/linear/space.ts.

alias Block = mat2x4f;
const PARTS = 2u;

fn partOf(block: Block, part: u32) -> vec4f {
  return block[part];
}

fn withPart(block: Block, part: u32, vector: vec4f) -> Block {
  return Block(select(block[0], vector, part == 0u), select(block[1], vector, part == 1u));
}

fn startState(start: vec4f) -> Block {
  return Block(start, vec4f());
}

fn gradient(state: Block, product: Block) -> Block {
  return Block(-product[1], state[0]);
}

// A block's part of dist² and ‖F‖².
fn measure(state: Block, product: Block) -> vec2f {
  let dist2 = dot(state[0], state[0]) + dot(state[1], product[1]);
  return vec2f(dist2, dot(state[0], product[0]) + dot(product[1], product[1]));
}

fn lengthSquared(block: Block) -> f32 {
  return dot(block[0], block[0]) + dot(block[1], block[1]);
}
