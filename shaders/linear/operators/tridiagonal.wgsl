// For neighbours.wgsl: a tridiagonal, which is a game's Hamiltonian or the operator of least squares. Needs links.wgsl.

// The diagonal and the couplings.
alias Factors = mat2x4f;

fn factorsOf(instance: u32, block: u32) -> Factors {
  return links(instance, block);
}

fn bandsTimes(above: Factors, here: Factors, before: vec4f, x: vec4f, after: vec4f) -> vec4f {
  let lower = vec4f(above[COUPLING].w, here[COUPLING].xyz) * vec4f(before.w, x.xyz);
  return lower + here[DIAGONAL] * x + here[COUPLING] * oneOn(x, after);
}
