// A stored matrix X, or XᵀX if GRAM, applied to each of COPIES vectors that lie one after the other. If SQUARES, the
// operator is XᵀX plus the ridge, and its Hamiltonian takes two passes. If STORED_START, each start lies in one block,
// in a tile after the matrices. Needs tiles.wgsl and flat.wgsl.

// Each method and instance has x in the scratch buffer, and then X x.
fn scratchOf(seat: Seat) -> u32 {
  let blocks = COPIES * (blocksIn(params.size) + blocksIn(params.samples));
  return (seat.method * params.instances + seat.instance) * blocks;
}

fn owns(seat: Seat, block: u32) -> bool {
  return seat.live && block < COPIES * blocksIn(params.size);
}

fn prepare(seat: Seat, j: u32) -> vec4f {
  let block = j * LANES + seat.lane;
  if (STORED_START) {
    return select(vec4f(), tiles[firstTile(params.instances) + seat.instance][0], block == 0u);
  }
  if (HESSENBERG) {
    return unitBlock(0u, block);
  }
  let across = blocksIn(params.size);
  if (SQUARES && block == across) {
    return flatStart(seat.instance);
  }
  let start = within(rankOf(seat.instance), block % across, startBlock(seat.instance, block / across, block % across));
  return select(vec4f(), start, owns(seat, block));
}

fn offerBlock(seat: Seat, j: u32, vector: Block) {
  let block = j * LANES + seat.lane;
  if (owns(seat, block)) {
    scratch[scratchOf(seat) + block] = vector;
  }
}

fn publish(seat: Seat, turn: u32) {
  for (var j = 0u; j < OWNED; j++) {
    offerBlock(seat, j, own.x[j]);
  }
}

fn formImage(seat: Seat) {
  let across = blocksIn(params.size);
  let down = blocksIn(params.samples);
  let x = scratchOf(seat);
  storageBarrier();
  for (var block = seat.lane; seat.live && block < COPIES * down; block += LANES) {
    scratch[x + COPIES * across + block] = matrixTimes(seat.instance, block % down, x + block / down * across);
  }
  storageBarrier();
}

// Block j of the product with the vector whose image was formed, and whose own block j is x.
fn productBlock(seat: Seat, j: u32, x: Block) -> Block {
  let across = blocksIn(params.size);
  let image = scratchOf(seat) + COPIES * across;
  let block = j * LANES + seat.lane;
  var product = Block();
  if (SQUARES) {
    product = params.law.ridge * x;
  }
  if (!owns(seat, block)) {
    return product;
  }
  if (GRAM) {
    return product + transposeTimes(seat.instance, block % across, image + block / across * blocksIn(params.samples));
  }
  product = scratch[image + block];
  if (LISTED) {
    let moving = within(rankOf(seat.instance), block, partOf(product, 0u));
    let stray = partOf(product, 0u) - moving;
    strayResidual2 += dot(stray, stray);
    product = withPart(product, 0u, moving);
  }
  return product;
}

fn multiply(seat: Seat, turn: u32) {
  strayResidual2 = 0.0;
  formImage(seat);
  for (var j = 0u; j < OWNED; j++) {
    products[j] = productBlock(seat, j, own.x[j]);
  }
  if (SQUARES && HAMILTONIAN) {
    for (var j = 0u; j < OWNED; j++) {
      offerBlock(seat, j, products[j]);
    }
    formImage(seat);
    for (var j = 0u; j < OWNED; j++) {
      products[j] = productBlock(seat, j, products[j]);
    }
  }
}
