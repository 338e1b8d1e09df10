// For roots.wgsl. Needs operators/stored-tridiagonal.wgsl.

fn rowsOfG(instance: u32, block: u32) -> mat3x4f {
  let links = gramLinks(instance, block);
  return mat3x4f(links[DIAGONAL], links[COUPLING], vec4f());
}

fn startOf(instance: u32, copy: u32, block: u32) -> vec4f {
  return gramLinks(instance, copy * blocksIn(params.size) + block)[START];
}
