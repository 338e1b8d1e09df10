// A game in which the players move one at a time. The state is (e, r = A e), and the first product is G e.
// See playersSpace in src/math/linear/players.ts. Needs two-parts.wgsl.

// The operator's `prepare` leaves r here.
var<private> startImage: vec4f;

fn startState(start: vec4f) -> Block {
  let image = startImage;
  // A block past the end leaves nothing.
  startImage = vec4f();
  return Block(start, image);
}

fn gradient(state: Block, product: Block) -> Block {
  return Block(state[1], -product[0]);
}

// A block's part of dist² and ‖F‖².
fn measure(state: Block, product: Block) -> vec2f {
  return vec2f(dot(state[0], state[0]), dot(state[1], state[1]));
}
