import { DEEPEST_LEAF, LINK_COUNT_BITS } from '../../../core/abi.js';

const LARGEST_LEAF = 4;
const BINS = 16;
/** The `Node` struct of raycast.wgsl: a low corner and a link, then a high corner and padding. */
const NODE_WORDS = 8;
/** A low corner, then a high one. */
const BOX = 6;
const EMPTY_BOX = [...Array(3).fill(Number.POSITIVE_INFINITY), ...Array(3).fill(Number.NEGATIVE_INFINITY)];

/** A bounding volume hierarchy. Node 0 is the root, and siblings lie side by side in one 64-byte line. */
export interface Bvh {
  readonly nodes: Float32Array;
  /** The triangles' numbers, in the order that the leaves count them. */
  readonly order: Uint32Array;
}

export function buildBvh(positions: Float32Array, indices: Uint32Array): Bvh {
  return new BvhBuilder(positions, indices).build();
}

/** Splits from the top down, where the surface area heuristic says that rays will meet the fewest triangles. */
class BvhBuilder {
  readonly #boxes: Float32Array;
  readonly #order: Uint32Array;
  readonly #nodes: Float32Array;
  readonly #links: Uint32Array;
  #nodeCount = 2;
  readonly #box = new Float32Array(BOX);
  readonly #binBoxes = new Float32Array(BOX * BINS);
  readonly #binCounts = new Uint32Array(BINS);
  readonly #costsAbove = new Float64Array(BINS);

  constructor(positions: Float32Array, indices: Uint32Array) {
    const count = indices.length / 3;
    this.#order = new Uint32Array(count).map((_, i) => i);
    this.#nodes = new Float32Array(NODE_WORDS * 2 * count);
    this.#links = new Uint32Array(this.#nodes.buffer);
    this.#boxes = new Float32Array(BOX * count);
    for (let i = 0; i < count; i++) {
      for (let axis = 0; axis < 3; axis++) {
        const a = positions[3 * indices[3 * i] + axis];
        const b = positions[3 * indices[3 * i + 1] + axis];
        const c = positions[3 * indices[3 * i + 2] + axis];
        this.#boxes[BOX * i + axis] = Math.min(a, b, c);
        this.#boxes[BOX * i + 3 + axis] = Math.max(a, b, c);
      }
    }
  }

  build(): Bvh {
    this.#fill(0, 0, this.#order.length, 0);
    return { nodes: this.#nodes.slice(0, NODE_WORDS * this.#nodeCount), order: this.#order };
  }

  #fill(node: number, start: number, end: number, depth: number): void {
    const box = this.#box;
    box.set(EMPTY_BOX);
    for (let i = start; i < end; i++) include(box, 0, this.#boxes, this.#order[i]);
    for (let k = 0; k < BOX; k++) this.#nodes[NODE_WORDS * node + (k < 3 ? k : k + 1)] = box[k];
    const count = end - start;
    const isLeaf = count <= LARGEST_LEAF;
    const first = isLeaf ? start : this.#nodeCount;
    this.#links[NODE_WORDS * node + 3] = (first << LINK_COUNT_BITS) | (isLeaf ? count : 0);
    if (isLeaf) return;
    this.#nodeCount += 2;
    // Halving always ends within the depth that is left, however lopsided the splits above were.
    const mayBeUneven = depth + Math.log2(count) < DEEPEST_LEAF - 1;
    const middle = (mayBeUneven ? this.#partition(start, end) : undefined) ?? start + (count >> 1);
    this.#fill(first, start, middle, depth + 1);
    this.#fill(first + 1, middle, end, depth + 1);
  }

  /** Sorts a range into two sides and says where the second starts, unless all of its centres coincide. */
  #partition(start: number, end: number): number | undefined {
    const [boxes, order] = [this.#boxes, this.#order];
    const { axis, least, extent } = this.#widestAxis(start, end);
    if (extent === 0) return undefined;
    const binOf = (triangle: number): number =>
      Math.min(BINS - 1, Math.floor(((centreOf(boxes, triangle, axis) - least) / extent) * BINS));
    for (let bin = 0; bin < BINS; bin++) this.#binBoxes.set(EMPTY_BOX, BOX * bin);
    this.#binCounts.fill(0);
    for (let i = start; i < end; i++) {
      const bin = binOf(order[i]);
      this.#binCounts[bin]++;
      include(this.#binBoxes, bin, boxes, order[i]);
    }
    const cut = this.#cheapestCut();
    let middle = start;
    for (let i = start; i < end; i++) {
      const triangle = order[i];
      if (binOf(triangle) >= cut) continue;
      order[i] = order[middle];
      order[middle++] = triangle;
    }
    return middle;
  }

  #widestAxis(start: number, end: number): { axis: number; least: number; extent: number } {
    let widest = { axis: 0, least: 0, extent: 0 };
    for (let axis = 0; axis < 3; axis++) {
      let least = Number.POSITIVE_INFINITY;
      let most = Number.NEGATIVE_INFINITY;
      for (let i = start; i < end; i++) {
        const centre = centreOf(this.#boxes, this.#order[i], axis);
        if (centre < least) least = centre;
        if (centre > most) most = centre;
      }
      if (most - least > widest.extent) widest = { axis, least, extent: most - least };
    }
    return widest;
  }

  /** The first bin of the second side. The outermost bins are never empty, so neither is a side. */
  #cheapestCut(): number {
    const box = this.#box;
    box.set(EMPTY_BOX);
    for (let bin = BINS - 1, count = 0; bin > 0; bin--) {
      include(box, 0, this.#binBoxes, bin);
      count += this.#binCounts[bin];
      this.#costsAbove[bin] = count * surfaceOf(box);
    }
    box.set(EMPTY_BOX);
    let cheapest = 1;
    for (let cut = 1, count = 0, leastCost = Number.POSITIVE_INFINITY; cut < BINS; cut++) {
      include(box, 0, this.#binBoxes, cut - 1);
      count += this.#binCounts[cut - 1];
      const cost = count * surfaceOf(box) + this.#costsAbove[cut];
      if (cost < leastCost) [cheapest, leastCost] = [cut, cost];
    }
    return cheapest;
  }
}

/** Grows box number `index` of `boxes` round box number `otherIndex` of `others`. */
function include(boxes: Float32Array, index: number, others: Float32Array, otherIndex: number): void {
  for (let to = BOX * index, from = BOX * otherIndex; to < BOX * index + 3; to++, from++) {
    if (others[from] < boxes[to]) boxes[to] = others[from];
    if (others[from + 3] > boxes[to + 3]) boxes[to + 3] = others[from + 3];
  }
}

function centreOf(boxes: Float32Array, index: number, axis: number): number {
  return (boxes[BOX * index + axis] + boxes[BOX * index + 3 + axis]) / 2;
}

function surfaceOf(box: Float32Array): number {
  const x = box[3] - box[0];
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return 2 * (x * y + y * z + z * x);
}
