// For links.wgsl: the beginning of the tridiagonal that householder.wgsl or lanczos.wgsl wrote.

@group(0) @binding(1) var<storage> tridiagonals: array<mat3x4f>;

fn gramLinks(instance: u32, block: u32) -> mat3x4f {
  let copy = block / blocksIn(params.tridiagonalSize);
  let at = block % blocksIn(params.tridiagonalSize);
  let stored = tridiagonals[(instance * COPIES + copy) * blocksIn(params.storedSize) + at];
  let diagonal = within(params.tridiagonalSize, at, stored[DIAGONAL]);
  return mat3x4f(diagonal, within(params.tridiagonalSize - 1u, at, stored[COUPLING]), stored[START]);
}
