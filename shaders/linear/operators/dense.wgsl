// A stored matrix X, or XᵀX if GRAM, applied to each of COPIES vectors that lie one after the other. If SQUARES, the
// operator is XᵀX plus the ridge, and its Hamiltonian takes two passes. If STORED_START, each start lies in one block,
// in a tile after the matrices. Needs tiles.wgsl and flat.wgsl.

// Each method and instance has x in the scratch buffer, and then X x.
fn scratchOf(ids: ThreadIds) -> u32 {
  let blocks = COPIES * (blocksIn(params.size) + blocksIn(params.samples));
  return (ids.method * params.instances + ids.instance) * blocks;
}

fn owns(ids: ThreadIds, block: u32) -> bool {
  return ids.live && block < COPIES * blocksIn(params.size);
}

fn prepare(ids: ThreadIds, j: u32) -> vec4f {
  let block = j * LANES + ids.lane;
  if (STORED_START) {
    return select(vec4f(), tiles[firstTile(params.instances) + ids.instance][0], block == 0u);
  }
  if (HESSENBERG) {
    return unitBlock(0u, block);
  }
  let across = blocksIn(params.size);
  if (SQUARES && block == across) {
    return flatStart(ids.instance);
  }
  let start = within(rankOf(ids.instance), block % across, startBlock(ids.instance, block / across, block % across));
  return select(vec4f(), start, owns(ids, block));
}

fn offerBlock(ids: ThreadIds, j: u32, vector: Block) {
  let block = j * LANES + ids.lane;
  if (owns(ids, block)) {
    scratch[scratchOf(ids) + block] = vector;
  }
}

fn publish(ids: ThreadIds, turn: u32) {
  for (var j = 0u; j < OWNED; j++) {
    offerBlock(ids, j, state.x[j]);
  }
}

fn formImage(ids: ThreadIds) {
  let across = blocksIn(params.size);
  let down = blocksIn(params.samples);
  let x = scratchOf(ids);
  storageBarrier();
  for (var block = ids.lane; ids.live && block < COPIES * down; block += LANES) {
    scratch[x + COPIES * across + block] = matrixTimes(ids.instance, block % down, x + block / down * across);
  }
  storageBarrier();
}

// Block j of the product with the vector whose image was formed, and whose own block j is x.
fn productBlock(ids: ThreadIds, j: u32, x: Block) -> Block {
  let across = blocksIn(params.size);
  let image = scratchOf(ids) + COPIES * across;
  let block = j * LANES + ids.lane;
  var product = Block();
  if (SQUARES) {
    product = params.law.ridge * x;
  }
  if (!owns(ids, block)) {
    return product;
  }
  if (GRAM && !callsF) {
    return product + transposeTimes(ids.instance, block % across, image + block / across * blocksIn(params.samples));
  }
  product = scratch[image + block];
  if (LISTED) {
    let moving = within(rankOf(ids.instance), block, partOf(product, 0u));
    let stray = partOf(product, 0u) - moving;
    strayResidual2 += dot(stray, stray);
    product = withPart(product, 0u, moving);
  }
  return product;
}

fn multiply(ids: ThreadIds, turn: u32) {
  strayResidual2 = 0.0;
  formImage(ids);
  for (var j = 0u; j < OWNED; j++) {
    products[j] = productBlock(ids, j, state.x[j]);
  }
  if (SQUARES && HAMILTONIAN) {
    for (var j = 0u; j < OWNED; j++) {
      offerBlock(ids, j, products[j]);
    }
    formImage(ids);
    for (var j = 0u; j < OWNED; j++) {
      products[j] = productBlock(ids, j, products[j]);
    }
  }
}
