// A method on a game's operator. The state is (p, q) with e = p + A q, and the product is (H p, H q).
// See gameSpace in src/math/linear/space.ts. Needs two-parts.wgsl.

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
