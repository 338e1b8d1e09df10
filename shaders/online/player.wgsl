// One player, as in src/backends/reference/learner.ts. The host gives each player a copy, with its own suffix for _P.
// A lane owns OWNED_P blocks of the COUNT_P actions. Their excess begins at slot EXCESS_P, and their objective at
// OBJECTIVE_P, which is the same slot where there is no guess. Needs common.wgsl, and:
//
// losses    openLosses_P(row) and readLosses_P(action); the same for Guess, where GUESS_P is GIVEN_GUESS
// a rule    startRule_P(), play_P(stream, n) and moveRule_P(played), which may read the round's losses

@group(0) @binding(PLAYER_BINDING_P) var<storage> player_P: Player;

// Lanes take blocks in turn, so that they read a row of losses together, unless the rule needs them in order.
fn blockOf_P(j: u32) -> u32 {
  return select(j * LANES + ids.lane, ids.lane * OWNED_P + j, IN_ORDER_P);
}

// Places past the end repeat the last action, which therefore wins their ties.
fn actionsOf_P(j: u32) -> vec4u {
  return min(entriesOf(blockOf_P(j)), vec4u(COUNT_P - 1u));
}

fn isAction_P(j: u32) -> vec4<bool> {
  return entriesOf(blockOf_P(j)) < vec4u(COUNT_P);
}

fn coordinatesOf_P(axis: u32, block: u32) -> vec4f {
  return player_P.coordinates[axis * OWNED_P * LANES + block];
}

// These are loops, so that a compiler need not copy a long formula four times.
fn lossesOf_P(actions: vec4u) -> vec4f {
  var losses = vec4f();
  for (var i = 0u; i < 4u; i++) {
    losses = vec4f(losses.yzw, readLosses_P(actions[i]));
  }
  return losses;
}

fn guessed_P(actions: vec4u) -> vec4f {
  var guesses = vec4f();
  for (var i = 0u; GUESS_P == GIVEN_GUESS && i < 4u; i++) {
    guesses = vec4f(guesses.yzw, readGuess_P(actions[i]));
  }
  return guesses;
}

fn start_P() {
  openGuess_P(0u);
  for (var j = 0u; j < player_P.owned; j++) {
    store(EXCESS_P + j, vec4f());
    store(OBJECTIVE_P + j, guessed_P(actionsOf_P(j)));
  }
  startRule_P();
}

// `t` counts rounds from 1.
fn observe_P(t: u32, row: u32, played: u32) {
  openLosses_P(row);
  openGuess_P(t);
  let own = readLosses_P(played);
  for (var j = 0u; j < player_P.owned; j++) {
    let k = actionsOf_P(j);
    let loss = lossesOf_P(k) - own;
    let excess = load(EXCESS_P + j) + loss;
    store(EXCESS_P + j, excess);
    if (GUESS_P == LAST_GUESS) {
      store(OBJECTIVE_P + j, excess + loss);
    } else if (GUESS_P == MEAN_GUESS) {
      store(OBJECTIVE_P + j, excess + excess / f32(t));
    } else if (GUESS_P == GIVEN_GUESS) {
      store(OBJECTIVE_P + j, excess + guessed_P(k));
    }
  }
  moveRule_P(played);
}

// A loss that was not finite stays in the excess, so it is enough to look here.
fn regret_P() -> Regret {
  var lowest = vec4f(LARGEST);
  var magnitudes = vec4u();
  for (var j = 0u; j < player_P.owned; j++) {
    let excess = load(EXCESS_P + j);
    lowest = min(lowest, excess);
    magnitudes = max(magnitudes, bitcast<vec4u>(excess) & vec4u(0x7fffffffu));
  }
  let finite = all(magnitudes < vec4u(params.infinity));
  let own = min(min(lowest.x, lowest.y), min(lowest.z, lowest.w));
  let least = teamLeast(Choice(select(-LARGEST, own, finite), u32(finite)));
  return Regret(-least.value, least.action == 1u);
}

// In ℓ₁, as a share of the diameter.
fn distance_P(a: u32, b: u32) -> f32 {
  var sum = f32(AXES_P == 0 && a != b);
  for (var axis = 0u; axis < AXES_P; axis++) {
    let apart = coordinatesOf_P(axis, a / 4u)[a % 4u] - coordinatesOf_P(axis, b / 4u)[b % 4u];
    sum += abs(apart) * player_P.axes[axis].share;
  }
  return sum;
}
