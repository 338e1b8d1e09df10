// The eigenvalues that tails/edge/plant.wgsl wrote. Needs the type Eigenvalue.

@group(0) @binding(1) var<storage> stored: array<Eigenvalue>;

fn eigenvalue(draws: Draws, k: u32) -> Eigenvalue {
  return stored[(draws.instance.x - params.first.instance.x) * params.size + min(k, params.size - 1u)];
}
