// Plants an eigenvalue in the Hessenberg matrices that linear/sample.wgsl stored, and weighs them, an instance to a
// thread; see src/math/linear/tails/outlier.ts. A dispatch takes the rows from `begin` to `end` into the characteristic
// polynomial, and the last one does the rest. Constant: its TERMS. Needs chi.wgsl and proposal.wgsl.

// The matrices, and then a tile for each start.
@group(0) @binding(1) var<storage, read_write> tiles: array<mat4x4f>;
// Interleaved by instance: the polynomial, a ring of TERMS more that wait for their rows, and the entries below the
// diagonal over the modulus.
@group(0) @binding(2) var<storage, read_write> numbers: array<f32>;

const BELOW = (TERMS + 1u) * (TERMS + 1u);

struct Corner {
  // Of the block, whose columns here are its rows.
  side: u32,
  block: mat2x2f,
  modulus: f32,
  cosine: f32,
  shift: f32,
  logFactor: f32,
}

var<private> instance: u32;

fn at(index: u32) -> u32 {
  return index * params.instances + instance;
}

fn columnOf(j: u32) -> u32 {
  return (1u + j % TERMS) * (TERMS + 1u);
}

fn cornerOf(draws: Draws) -> Corner {
  let plainUntil = planting.numbers.x;
  let choices = choicesOf(instance);
  if (choices.x < plainUntil) {
    return Corner(0u, mat2x2f(), planting.numbers.z, 1.0, 0.0, -accurateLog(plainUntil));
  }
  let isPair = choices.x >= planting.numbers.y;
  let modulus = propose(u32(isPair), choices.y);
  let logFactor = logWeightAt(u32(isPair), modulus);
  if (!isPair) {
    let cosine = select(-1.0, 1.0, choices.z < 0.5);
    return Corner(1u, mat2x2f(cosine * modulus, 0.0, 0.0, 0.0), modulus, cosine, -cosine / modulus, logFactor);
  }
  let even = 0.5 * normalPair(randomWords(draws, DIRECTION_STREAM, 0u, 0u).xy);
  let turn = length(vec3f(modulus, even)) * cosSin(2 * HALF_PI * choices.z);
  let block = mat2x2f(turn.x + even.x, even.y + turn.y, even.y - turn.y, turn.x - even.x);
  let cosine = clamp(turn.x / modulus, -1.0, 1.0);
  return Corner(2u, block, modulus, cosine, -2.0 * cosine / modulus, select(-ENDLESS, logFactor, abs(cosine) < 1.0));
}

fn belowRow(draws: Draws, i: u32) -> f32 {
  return chiPair(draws, i, vec2f(f32(params.fullSize - i), 0.0)).x;
}

fn addRow(draws: Draws, corner: Corner, i: u32) {
  var factor = 1.0 / corner.modulus;
  var entries = vec4f();
  // A fainter factor adds nothing.
  for (var j = i; j < min(params.fullSize, i + TERMS) && factor > 1e-7; j++) {
    if (j == i || j % 4u == 0u) {
      entries = variates(GAUSSIAN, randomWords(draws, MATRIX_STREAM, i, j / 4u)) + corner.shift * unitBlock(i, j / 4u);
    }
    let weight = factor * dot(entries, unitBlock(j, j / 4u));
    let column = columnOf(j) + j - i + 1u;
    for (var power = 0u; power < min(TERMS - (j - i), i - corner.side + 1u); power++) {
      numbers[at(column + power)] += weight * numbers[at(power)];
    }
    factor *= numbers[at(BELOW + j + 1u)];
  }
  for (var power = 1u; power <= TERMS; power++) {
    numbers[at(power)] -= numbers[at(columnOf(i) + power)];
    numbers[at(columnOf(i) + power)] = 0.0;
  }
}

// Schur and Cohn's test, which uses the polynomial up.
fn hasRootInDisk() -> bool {
  for (var degree = u32(TERMS); degree > 0u; degree--) {
    let reflection = numbers[at(degree)] / numbers[at(0u)];
    if (abs(reflection) >= 1.0) {
      return true;
    }
    for (var low = 0u; 2u * low <= degree; low++) {
      let pair = vec2f(numbers[at(low)], numbers[at(degree - low)]);
      numbers[at(low)] = pair.x - reflection * pair.y;
      numbers[at(degree - low)] = pair.y - reflection * pair.x;
    }
  }
  return false;
}

fn logWeightOf(corner: Corner) -> f32 {
  let sine = sqrt(max(0.0, 1.0 - corner.cosine * corner.cosine));
  var value = vec2f();
  for (var rest = 0u; rest <= TERMS; rest++) {
    value = corner.cosine * value + sine * vec2f(-value.y, value.x) + vec2f(numbers[at(TERMS - rest)], 0.0);
  }
  let trace = -corner.modulus * numbers[at(1u)];
  let unshifted = corner.shift * (0.5 * f32(params.fullSize - corner.side) * corner.shift - trace);
  return select(corner.logFactor + unshifted + f32(corner.side) * accurateLog(length(value)), -ENDLESS, hasRootInDisk());
}

fn plantCorner(draws: Draws, corner: Corner) {
  let across = blocksIn(params.size);
  let first = instance * across * across;
  var start = unitBlock(0u, 0u);
  if (corner.side > 0u) {
    start = within(corner.side, 0u, startBlock(instance, 0u, 0u));
    for (var i = 0u; i < corner.side; i++) {
      let row = params.scale * vec4f(select(corner.block[0], corner.block[1], i == 1u), 0.0, 0.0) + unitBlock(i, 0u);
      tiles[first][i] = select(tiles[first][i], row, entriesOf(0u) < vec4u(corner.side));
    }
    for (var i = corner.side; i < params.size; i++) {
      tiles[first + i / 4u * (across + 1u)][i % 4u][i % 4u] += params.scale * corner.shift;
    }
    tiles[first][corner.side][corner.side - 1u] = 0.0;
    start += belowRow(draws, corner.side) * unitBlock(corner.side, 0u);
  }
  tiles[params.instances * across * across + instance][0] = start;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  instance = id.x;
  if (instance >= params.instances) {
    return;
  }
  let draws = drawsAfter(params.first, instance);
  let corner = cornerOf(draws);
  if (params.begin == 0u) {
    numbers[at(0u)] = 1.0;
    for (var i = 1u; i < params.fullSize; i++) {
      numbers[at(BELOW + i)] = belowRow(draws, i) / corner.modulus;
    }
  }
  for (var i = max(params.begin, corner.side); i < params.end; i++) {
    addRow(draws, corner, i);
  }
  if (params.end == params.fullSize) {
    plantCorner(draws, corner);
    writeWeight(instance, logWeightOf(corner));
  }
}
