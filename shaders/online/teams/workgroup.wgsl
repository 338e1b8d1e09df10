// A workgroup to a run. Every lane goes through all lanes' offers in the same order, so they agree to the bit.

// The two halves take turns, so that an exchange needs one barrier.
var<workgroup> offers: array<array<Choice, LANES>, 2>;
var<private> turn: u32;

fn instanceOf(group: u32, thread: u32) -> u32 {
  return group;
}

fn offer(own: Choice) {
  turn ^= 1u;
  offers[turn][ids.lane] = own;
  workgroupBarrier();
}

// Of equal values, the first action.
fn teamLeast(own: Choice) -> Choice {
  offer(own);
  var best = offers[turn][0];
  for (var lane = 1u; lane < LANES; lane++) {
    let other = offers[turn][lane];
    if (other.value < best.value || (other.value == best.value && other.action < best.action)) {
      best = other;
    }
  }
  return best;
}

// The sum over the lanes before this one, and over all.
fn teamSums(own: f32) -> vec2f {
  offer(Choice(own, 0u));
  var sums = vec2f();
  for (var lane = 0u; lane < LANES; lane++) {
    sums = vec2f(select(sums.x, sums.y, lane == ids.lane), sums.y + offers[turn][lane].value);
  }
  return sums;
}
