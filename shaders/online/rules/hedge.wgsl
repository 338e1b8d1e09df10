// Plays the first action at which the running sum of the weights passes a uniform share of their total.

const IN_ORDER_P = true;

fn startRule_P() {}

fn moveRule_P(played: u32) {}

// Weights below e^−80 count as zero, before the quotient can overflow.
fn weightsOf_P(j: u32, lowest: f32, temperature: f32) -> vec4f {
  let above = load(OBJECTIVE_P + j) - lowest;
  let cutoff = vec4f(80.0 * temperature);
  return select(vec4f(), exp(-min(above, cutoff) / temperature), isAction_P(j) & (above < cutoff));
}

fn runningSums_P(before: f32, weights: vec4f) -> vec4f {
  let pair = weights.x + weights.y;
  return before + vec4f(weights.x, pair, pair + weights.z, pair + weights.z + weights.w);
}

fn play_P(stream: u32, n: u32) -> u32 {
  let temperature = player_P.axes[0].scale;
  var best = Choice(LARGEST, 0u);
  for (var j = 0u; j < player_P.owned; j++) {
    best = improve(best, load(OBJECTIVE_P + j), actionsOf_P(j));
  }
  best = teamLeast(best);

  var sum = 0.0;
  for (var j = 0u; j < player_P.owned; j++) {
    sum = runningSums_P(sum, weightsOf_P(j, best.value, temperature)).w;
  }
  let sums = teamSums(sum);
  let goal = uniformDraw(stream, 0u, n) * sums.y - sums.x;

  var first = NO_ACTION;
  sum = 0.0;
  for (var j = 0u; j < player_P.owned && first == NO_ACTION; j++) {
    let weights = weightsOf_P(j, best.value, temperature);
    let running = runningSums_P(sum, weights);
    let passed = select(vec4u(NO_ACTION), actionsOf_P(j), (running > vec4f(goal)) & (weights > vec4f()));
    first = min(min(passed.x, passed.y), min(passed.z, passed.w));
    sum = running.w;
  }
  first = teamLeast(Choice(0.0, first)).action;
  // Rounding can leave the goal just past the last sum.
  return select(first, best.action, first == NO_ACTION);
}
