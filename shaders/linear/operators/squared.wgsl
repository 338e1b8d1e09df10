// The Hamiltonian of least squares: the square of a tridiagonal. Needs links.wgsl and five-bands.wgsl.

fn rowsOfSquare(instance: u32, block: u32) -> mat3x4f {
  let here = links(instance, block);
  let next = links(instance, block + 1u);
  var left = vec4f(0.0, here[COUPLING].xyz);
  if (block > 0u) {
    left.x = links(instance, block - 1u)[COUPLING].w;
  }
  let diagonal = here[DIAGONAL];
  let right = here[COUPLING];
  let first = right * (diagonal + oneOn(diagonal, next[DIAGONAL]));
  return mat3x4f(left * left + diagonal * diagonal + right * right, first, right * oneOn(right, next[COUPLING]));
}

fn prepare(ids: ThreadIds, j: u32) -> vec4f {
  let block = ids.lane * OWNED + j;
  if (j == 0u && block > 0u) {
    upperBefore = rowsOfSquare(ids.instance, block - 1u);
  }
  upper[j] = rowsOfSquare(ids.instance, block);
  return links(ids.instance, block)[START];
}
