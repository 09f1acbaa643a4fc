// `labels` has a u32 for each run, and `values` one for each component.
import { endOf, listRuns, RUN_BYTES, startOf } from './runs.as';

const ALL: u32 = 0xffffffff;

/** Until the labels are known, a run's entry has the address of its parent's, which never comes after it. */
function rootOf(node: usize): usize {
  for (let parent = load<usize>(node); parent != node; parent = load<usize>(node)) {
    const grandparent = load<usize>(parent);
    store<usize>(node, grandparent);
    node = grandparent;
  }
  return node;
}

export function labelRuns(
  bits: usize,
  words: i32,
  height: i32,
  edges: usize,
  connectivity: i32,
  labels: usize,
  count: usize,
): void {
  const reach = connectivity == 8 ? 1 : 0;
  let node = labels;
  let above = edges;
  let aboveEnd = edges;
  let aboveNode = labels;
  for (let y = 0; y < height; y++) {
    const row = edges + (y & 1) * 4 * (32 * words + 2);
    const rowEnd = listRuns(bits, words, y, row);
    const rowNode = node;
    for (let run = row; run < rowEnd; run += RUN_BYTES, node += 4) {
      for (; above < aboveEnd && endOf(above) + reach <= startOf(run); above += RUN_BYTES) aboveNode += 4;
      let root = node;
      for (let other = above, at = aboveNode; other < aboveEnd && startOf(other) < endOf(run) + reach; at += 4) {
        const otherRoot = rootOf(at);
        store<usize>(max(root, otherRoot), min(root, otherRoot));
        root = min(root, otherRoot);
        other += RUN_BYTES;
      }
      store<usize>(node, root);
    }
    above = row;
    aboveEnd = rowEnd;
    aboveNode = rowNode;
  }
  let found: u32 = 0;
  for (let at = labels; at < node; at += 4) {
    const parent = load<usize>(at);
    store<u32>(at, parent == at ? ++found : load<u32>(parent));
  }
  store<u32>(count, found);
}

function valueAt(values: usize, label: usize): usize {
  return values + 4 * (load<u32>(label) - 1);
}

/** The bits of a run that lie in word `i`. */
function partOf(run: usize, i: i32): u32 {
  return (ALL << max(startOf(run) - 32 * i, 0)) & (ALL >>> max(32 * i + 32 - endOf(run), 0));
}

/** The pixels of a word whose left or right neighbour is set. */
function besideSet(word: usize, i: i32, words: i32): u32 {
  const own = load<u32>(word);
  const left = i > 0 ? load<u32>(word - 4) >>> 31 : 0;
  const right = i < words - 1 ? load<u32>(word + 4) << 31 : 0;
  return (own << 1) | (own >>> 1) | left | right;
}

/** Those with any of their eight neighbours set. */
function nextToSet(word: usize, i: i32, words: i32, y: i32, height: i32): u32 {
  let found = besideSet(word, i, words);
  if (y > 0) found |= load<u32>(word - 4 * words) | besideSet(word - 4 * words, i, words);
  if (y < height - 1) found |= load<u32>(word + 4 * words) | besideSet(word + 4 * words, i, words);
  return found;
}

/**
 * Seeds are kept anyway and lone pixels never are, and in a photo those are most of the runs. `doubtful` gets the other
 * pixels, and `nearSeeds` those of them that touch a seed.
 */
export function findDoubtful(
  bits: usize,
  seeds: usize,
  words: i32,
  height: i32,
  doubtful: usize,
  nearSeeds: usize,
): void {
  for (let y = 0, at = 0; y < height; y++) {
    for (let i = 0; i < words; i++, at += 4) {
      const others = load<u32>(bits + at) & ~load<u32>(seeds + at);
      store<u32>(doubtful + at, others & nextToSet(bits + at, i, words, y, height));
      store<u32>(nearSeeds + at, others & nextToSet(seeds + at, i, words, y, height));
    }
  }
}

/** A component's value is 1 where it has a seed, and otherwise 0. */
export function markSeeded(
  bits: usize,
  words: i32,
  height: i32,
  edges: usize,
  labels: usize,
  count: usize,
  seeds: usize,
  values: usize,
): void {
  memory.fill(values, 0, 4 * load<u32>(count));
  for (let y = 0; y < height; y++, seeds += 4 * words) {
    for (let run = edges, end = listRuns(bits, words, y, edges); run < end; run += RUN_BYTES, labels += 4) {
      let found: u32 = 0;
      for (let i = startOf(run) >> 5; 32 * i < endOf(run); i++) found |= load<u32>(seeds + 4 * i) & partOf(run, i);
      const value = valueAt(values, labels);
      store<u32>(value, load<u32>(value) | <u32>(found != 0));
    }
  }
}

export function sumAreas(
  bits: usize,
  words: i32,
  height: i32,
  edges: usize,
  labels: usize,
  count: i32,
  width: i32,
  edgeMark: u32,
  values: usize,
): void {
  memory.fill(values, 0, 4 * count);
  for (let y = 0; y < height; y++) {
    for (let run = edges, end = listRuns(bits, words, y, edges); run < end; run += RUN_BYTES, labels += 4) {
      const isAtEdge = y == 0 || y == height - 1 || startOf(run) == 0 || endOf(run) == width;
      const value = valueAt(values, labels);
      store<u32>(value, (load<u32>(value) + endOf(run) - startOf(run)) | (isAtEdge ? edgeMark : 0));
    }
  }
}

/** Makes a mask of the components whose values lie in a range, and of the mask `others` where there is one. */
export function keepRuns(
  bits: usize,
  words: i32,
  height: i32,
  edges: usize,
  labels: usize,
  values: usize,
  least: u32,
  most: u32,
  others: usize,
  result: usize,
): void {
  if (others) memory.copy(result, others, 4 * words * height);
  else memory.fill(result, 0, 4 * words * height);
  for (let y = 0; y < height; y++, result += 4 * words) {
    for (let run = edges, end = listRuns(bits, words, y, edges); run < end; run += RUN_BYTES, labels += 4) {
      const value = load<u32>(valueAt(values, labels));
      const kept = 0 - (<u32>(value >= least) & <u32>(value <= most));
      for (let i = startOf(run) >> 5; 32 * i < endOf(run); i++) {
        store<u32>(result + 4 * i, load<u32>(result + 4 * i) | (partOf(run, i) & kept));
      }
    }
  }
}
