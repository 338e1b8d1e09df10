// The state is the error e. The product is H e if HAMILTONIAN, else A e, and the method follows it.

alias Block = vec4f;

fn partOf(block: Block, part: u32) -> vec4f {
  return block;
}

fn withPart(block: Block, part: u32, vector: vec4f) -> Block {
  return vector;
}

fn startState(start: vec4f) -> Block {
  return start;
}

fn gradient(e: Block, product: Block) -> Block {
  return product;
}

// A block's part of dist² and ‖F‖².
fn measure(e: Block, product: Block) -> vec2f {
  return vec2f(dot(e, e), dot(select(product, e, HAMILTONIAN && !callsF), product));
}

fn lengthSquared(block: Block) -> f32 {
  return dot(block, block);
}
