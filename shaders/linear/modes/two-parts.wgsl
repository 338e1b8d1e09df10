// A state of two vectors, which the operator multiplies together.

alias Block = mat2x4f;

fn partOf(block: Block, part: u32) -> vec4f {
  return select(block[0], block[1], part == 1u);
}

fn withPart(block: Block, part: u32, vector: vec4f) -> Block {
  return Block(select(block[0], vector, part == 0u), select(block[1], vector, part == 1u));
}

fn lengthSquared(block: Block) -> f32 {
  return dot(block[0], block[0]) + dot(block[1], block[1]);
}
