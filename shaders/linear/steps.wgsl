// Runs tables, as src/backends/f32-table.ts describes. Needs frame.wgsl.

alias Sum = vec3f;
// The slots take turns, so that a row needs at most one barrier.
const SUM_SLOTS = 2;
// The state is held near 2^TARGET_OCTAVE in squared length: far from both ends of f32.
const TARGET_OCTAVE = 50;

struct Row {
  keep: f32,
  step: f32,
  momentum: f32,
  lag: f32,
  @size(16) shift: i32,
}

struct Scalars {
  // This lane's part of the last row's dist², ‖F‖² and squared length of the state.
  partial: vec3f,
  initialDist2: f32,
  // The true x is the stored one times 2^exponent.
  exponent: i32,
  lastExponent: i32,
  lastLogK: i32,
  halted: i32,
}

// All that a thread carries from one row to the next. It is copied a block at a time: a whole copy compiles slowly.
struct State {
  x: array<Block, OWNED>,
  z: array<Block, OWNED>,
  scalars: Scalars,
}

@group(0) @binding(3) var<storage> rows: array<Row>;
@group(0) @binding(5) var<storage, read_write> saved: array<State>;

// Takes x through a row. The length is one row old, since waiting for this row's would cost a second barrier.
fn advance(row: Row, lastLength2: f32) {
  let bits = bitcast<u32>(lastLength2);
  let wanted = (TARGET_OCTAVE + 127 - i32(bits >> 23u)) / 2 - state.scalars.lastLogK;
  let logK = select(clamp(wanted, -60, 30), 0, isZeroBits(bits));
  let k = bitcast<f32>((logK + 127) << 23u);
  state.scalars.partial = vec3f(0.0, strayResidual2, 0.0);
  for (var j = 0u; j < OWNED; j++) {
    let x = state.x[j];
    let g = gradient(x, products[j]);
    state.scalars.partial += vec3f(measure(x, products[j]), lengthSquared(x) + lengthSquared(state.z[j]));
    let change = k * (state.z[j] + row.step * g);
    state.x[j] = (k * row.keep) * x + change;
    state.z[j] = row.momentum * change + (k * row.lag) * g;
  }
  state.scalars.lastLogK = logK;
  state.scalars.lastExponent = state.scalars.exponent;
  state.scalars.exponent += row.shift - logK;
}

fn save(at: u32) {
  for (var j = 0u; j < OWNED; j++) {
    saved[at].x[j] = state.x[j];
    saved[at].z[j] = state.z[j];
  }
  saved[at].scalars = state.scalars;
}

fn restore(at: u32) {
  for (var j = 0u; j < OWNED; j++) {
    state.x[j] = saved[at].x[j];
    state.z[j] = saved[at].z[j];
  }
  state.scalars = saved[at].scalars;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, invocation: Invocation) {
  let ids = idsOf(group, invocation);
  let savedAt = (ids.method * params.instances + ids.instance) * LANES + ids.lane;
  if (ids.live) {
    for (var j = 0u; j < OWNED; j++) {
      state.x[j] = startState(prepare(ids, j));
    }
    if (params.begin > 0u) {
      restore(savedAt);
    }
  }

  // A row's sums arrive at the next barrier, so the loop ends at rows + 2.
  for (var row = params.begin; row < params.end; row++) {
    let turn = row % 2u;
    let offered = offerSum(ids.thread, turn, state.scalars.partial);
    publish(ids, turn);
    teamBarrier();
    let sums = takeSum(ids.thread, turn, offered);
    if (ids.live && ids.lane == 0u && row > 0u && (row - 1u) % STAGES == 0u) {
      record(ids, (row - 1u) / STAGES, sums);
    }
    if (row > params.rows) {
      return;
    }
    multiply(ids, turn);
    advance(rows[ids.method * (params.rows + 1u) + row], sums.z);
  }
  if (ids.live) {
    save(savedAt);
  }
}
