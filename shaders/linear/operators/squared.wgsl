// The Hamiltonian of least squares: the square of a tridiagonal. Needs links.wgsl and five-bands.wgsl.

fn factorsOf(instance: u32, block: u32) -> Factors {
  let here = links(instance, block);
  let next = links(instance, block + 1u);
  var left = vec4f(0.0, here[COUPLING].xyz);
  if (block > 0u) {
    left.x = links(instance, block - 1u)[COUPLING].w;
  }
  let diagonal = here[DIAGONAL];
  let right = here[COUPLING];
  let first = right * (diagonal + oneOn(diagonal, next[DIAGONAL]));
  return Factors(left * left + diagonal * diagonal + right * right, first, right * oneOn(right, next[COUPLING]));
}
