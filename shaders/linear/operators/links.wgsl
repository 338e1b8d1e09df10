// The blocks of a tridiagonal (see common.wgsl), with what least squares adds to it. Needs flat.wgsl, and `gramLinks`, which
// gives a block of the Gram matrix's own tridiagonal.

// Zero past the end.
fn links(instance: u32, block: u32) -> mat3x4f {
  let blocks = COPIES * blocksIn(params.tridiagonalSize);
  let ridge = vec4f(params.law.ridge);
  if (block < blocks) {
    return gramLinks(instance, block) + mat3x4f(ridge, vec4f(), vec4f());
  }
  if (COPIES == 1 && block == blocks) {
    return mat3x4f(ridge, vec4f(), flatStart(instance));
  }
  return mat3x4f();
}
