// Chooses a palette from the counts of the colour cube's cells. As in Wu's method, the cluster with the most squared error
// is cut in two wherever that removes the most of it. Rounds of k-means then let cells cross the cuts.
import { OPAQUE_ALPHA, OPAQUE_CELLS } from '../../core/abi.js';
import { neighborsOf } from '../../kernels/color/palette/palette.js';

const AXES = 4;
/** A cell moves only to one of its cluster's nearest neighbours in a round. */
const NEIGHBORS_TRIED = 12;

/** The cells that have pixels. Each is its centre's four coordinates, rounded down, and its count. */
type Cells = Int32Array;
const CELL = AXES + 1;

/** Some cells in a row, and the best cut through them. */
interface Cluster {
  readonly start: number;
  readonly end: number;
  /** How much the cut takes off the squared error. */
  readonly gain: number;
  readonly axis: number;
  /** Cells up to this go to the first part. */
  readonly limit: number;
}

/** At most `count` centres, of four coordinates each. */
export function clusterCells(counts: Uint32Array, count: number, rounds: number): Float64Array {
  const cells = cellsOf(counts);
  const clusters = cells.length > 0 ? [clusterOf(cells, 0, cells.length)] : [];
  while (clusters.length > 0 && clusters.length < count) {
    const worst = clusters.reduce((most, it) => (it.gain > most.gain ? it : most));
    if (worst.gain === 0) break;
    const middle = partition(cells, worst);
    clusters.splice(
      clusters.indexOf(worst),
      1,
      clusterOf(cells, worst.start, middle),
      clusterOf(cells, middle, worst.end),
    );
  }
  const owners = new Uint8Array(cells.length / CELL);
  for (const [i, { start, end }] of clusters.entries()) owners.fill(i, start / CELL, end / CELL);
  const centres = new Float64Array(AXES * clusters.length);
  moveToMeans(cells, owners, centres);
  // Centres move so little that their neighbours stay the same.
  const neighbors = neighborsOf(centres);
  for (let round = 0; round < rounds; round++) {
    reassign(cells, owners, centres, neighbors);
    moveToMeans(cells, owners, centres);
  }
  return centres;
}

function cellsOf(counts: Uint32Array): Cells {
  let used = 0;
  for (let i = 0; i < counts.length; i++) if (counts[i] > 0) used++;
  const cells = new Int32Array(CELL * used);
  for (let i = 0, at = 0; at < cells.length; i++) {
    if (counts[i] === 0) continue;
    const bits = i < OPAQUE_CELLS ? 6 : 4;
    for (let axis = 0; axis < 3; axis++) cells[at++] = (((i >> (bits * axis)) << (8 - bits)) & 255) + (128 >> bits);
    cells[at++] = i < OPAQUE_CELLS ? OPAQUE_ALPHA : 8 * ((i - OPAQUE_CELLS) >> 12) + 4;
    cells[at++] = counts[i];
  }
  return cells;
}

const COORDINATES = OPAQUE_ALPHA + 1;
/** For each axis and each coordinate on it, the weighted sums of its cells' coordinates, and their weight. */
const slices = new Float64Array(AXES * COORDINATES * CELL);

function clusterOf(cells: Cells, start: number, end: number): Cluster {
  const total = new Float64Array(CELL);
  slices.fill(0);
  for (let at = start; at < end; at += CELL) {
    const weight = cells[at + AXES];
    for (let axis = 0; axis < AXES; axis++) {
      const slice = CELL * (axis * COORDINATES + cells[at + axis]);
      for (let i = 0; i < AXES; i++) slices[slice + i] += weight * cells[at + i];
      slices[slice + AXES] += weight;
      total[axis] += weight * cells[at + axis];
    }
    total[AXES] += weight;
  }

  let best = { start, end, gain: 0, axis: 0, limit: 0 };
  const below = new Float64Array(CELL);
  for (let axis = 0; axis < AXES; axis++) {
    below.fill(0);
    for (let limit = 0; limit < COORDINATES; limit++) {
      const slice = CELL * (axis * COORDINATES + limit);
      if (slices[slice + AXES] === 0) continue;
      for (let i = 0; i < CELL; i++) below[i] += slices[slice + i];
      const above = total[AXES] - below[AXES];
      if (above === 0) break;
      let distance = 0;
      for (let i = 0; i < AXES; i++) distance += (below[i] / below[AXES] - (total[i] - below[i]) / above) ** 2;
      const gain = (distance * below[AXES] * above) / total[AXES];
      if (gain > best.gain) best = { start, end, gain, axis, limit };
    }
  }
  return best;
}

/** Gives where the second part starts. */
function partition(cells: Cells, { start, end, axis, limit }: Cluster): number {
  let middle = start;
  for (let at = start; at < end; at += CELL) {
    if (cells[at + axis] > limit) continue;
    for (let i = 0; i < CELL; i++, middle++) {
      const moved = cells[middle];
      cells[middle] = cells[at + i];
      cells[at + i] = moved;
    }
  }
  return middle;
}

/** A centre that has lost all its cells stays where it is. */
function moveToMeans(cells: Cells, owners: Uint8Array, centres: Float64Array): void {
  const [sums, weights] = [new Float64Array(centres.length), new Float64Array(centres.length / AXES)];
  for (let cell = 0, at = 0; at < cells.length; cell++, at += CELL) {
    for (let i = 0; i < AXES; i++) sums[AXES * owners[cell] + i] += cells[at + AXES] * cells[at + i];
    weights[owners[cell]] += cells[at + AXES];
  }
  for (let i = 0; i < centres.length; i++) if (weights[i >> 2] > 0) centres[i] = sums[i] / weights[i >> 2];
}

function reassign(cells: Cells, owners: Uint8Array, centres: Float64Array, neighbors: Int32Array): void {
  const count = centres.length / AXES;
  for (let cell = 0, at = 0; at < cells.length; cell++, at += CELL) {
    const row = owners[cell] * count;
    let least = Number.POSITIVE_INFINITY;
    for (let tried = 0; tried < Math.min(count, NEIGHBORS_TRIED); tried++) {
      const centre = neighbors[row + tried] & 255;
      let distance = 0;
      for (let i = 0; i < AXES; i++) distance += (cells[at + i] - centres[AXES * centre + i]) ** 2;
      if (distance >= least) continue;
      least = distance;
      owners[cell] = centre;
    }
  }
}
