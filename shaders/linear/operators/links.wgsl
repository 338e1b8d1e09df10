// The blocks of a tridiagonal (see common.wgsl), with what least squares adds to it. Needs flat.wgsl, and `gramLinks`, which
// gives a block of the Gram matrix's own tridiagonal.

// The diagonal and the couplings, which are zero past the end.
fn links(instance: u32, block: u32) -> mat2x4f {
  let blocks = COPIES * blocksIn(params.tridiagonalSize);
  let ridge = vec4f(params.law.ridge);
  if (block < blocks) {
    let gram = gramLinks(instance, block);
    return mat2x4f(gram[DIAGONAL] + ridge, gram[COUPLING]);
  }
  return mat2x4f(select(vec4f(), ridge, COPIES == 1 && block == blocks), vec4f());
}

fn startBeside(instance: u32, block: u32) -> vec4f {
  let blocks = COPIES * blocksIn(params.tridiagonalSize);
  if (block < blocks) {
    return gramLinks(instance, block)[START];
  }
  if (COPIES == 1 && block == blocks) {
    return flatStart(instance);
  }
  return vec4f();
}
