// Finds the cells that a shape touches, and gives each only the pieces of the outline that matter there. The pieces are
// cut in doubles and measured from the cell's corner, so floats hold them well however far the shape reaches.
import { SHAPE_CELL } from '../../../core/abi.js';
import type { Color } from '../../../core/color.js';
import type { Point } from '../../../core/points.js';
import type { Region } from '../../../core/region.js';
import type { CellLists } from './cell-lists.js';

export type Figure = Area | Band | Box;

/** The inside of a closed path. */
interface Area {
  readonly ring: readonly Point[];
}

/** The points whose distance from a path is within half of `width` of `radius`: a line, a disc or a ring. */
interface Band {
  readonly path: readonly Point[];
  readonly width: number;
  readonly radius: number;
}

/** The pixels of a rectangle that lie within `rim` of its sides. */
interface Box {
  readonly box: Region;
  readonly rim: number;
}

export function binFigure(lists: CellLists, figure: Figure, color: Color): void {
  if ('box' in figure) binBox(lists, figure, color);
  else if ('ring' in figure) binArea(lists, figure, color);
  else if (figure.width > 0) binBand(lists, figure, color);
}

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
/** `Math.hypot` takes several times as long. */
const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);
const cellAt = (coordinate: number): number => Math.floor(coordinate / SHAPE_CELL);

function binBox(lists: CellLists, { box: { x, y, width, height }, rim }: Box, color: Color): void {
  const [right, bottom] = [x + width, y + height];
  const inset = Math.min(rim, width / 2, height / 2);
  if (inset === 0) return;
  const edges = [x, y, right, bottom, x + inset, y + inset, right - inset, bottom - inset];
  const inCell = edges.slice();
  const areaAt = (at: number): number => (inCell[at + 2] - inCell[at]) * (inCell[at + 3] - inCell[at + 1]);
  const endRow = Math.min(lists.rows, bottom / SHAPE_CELL);
  const endColumn = Math.min(lists.columns, right / SHAPE_CELL);
  for (let row = Math.max(0, cellAt(y)); row < endRow; row++) {
    for (let column = Math.max(0, cellAt(x)); column < endColumn; column++) {
      for (let i = 0; i < 8; i++) inCell[i] = clamp(edges[i] - SHAPE_CELL * (i % 2 ? row : column), 0, SHAPE_CELL);
      const hole = areaAt(4);
      // The hole is crossed in one stride.
      if (hole === SHAPE_CELL ** 2) column = Math.max(column, cellAt(right - inset) - 1);
      else if (areaAt(0) - hole === SHAPE_CELL ** 2) lists.cover(column, row, color);
      else lists.add(column, row, 'box', color, inCell);
    }
  }
}

/** What sums of doubles may be off by. */
const ROUNDING = 1e-6;

function binArea(lists: CellLists, { ring }: Area, color: Color): void {
  const edgesByCell = cutEdges(lists, ring);
  const keys = [...edgesByCell.keys()].sort((a, b) => a - b);
  // For each row of pixels, the winding that the edges to the left give it. It is 0 again at the end of a row of cells.
  const winding: number[] = Array(SHAPE_CELL).fill(0);
  for (const [i, key] of keys.entries()) {
    const row = Math.floor(key / (lists.columns + 2));
    const column = (key % (lists.columns + 2)) - 1;
    const edges = edgesByCell.get(key) as number[];
    if (column >= 0 && column < lists.columns) lists.add(column, row, 'area', color, winding, edges);
    for (let at = 0; at < edges.length; at += 4) {
      const from = edges[at + 1];
      const to = edges[at + 3];
      const end = Math.min(SHAPE_CELL, Math.max(from, to));
      for (let y = Math.max(0, Math.floor(Math.min(from, to))); y < end; y++)
        winding[y] += clamp(to - y, 0, 1) - clamp(from - y, 0, 1);
    }
    if (winding.every((it) => Math.abs(it) < ROUNDING)) {
      winding.fill(0);
      continue;
    }
    const isCovered = winding.every((it) => Math.abs(it) > 1 - ROUNDING);
    for (let next = column + 1; next < Math.min(lists.columns, column + keys[i + 1] - key); next++) {
      if (isCovered) lists.cover(next, row, color);
      else lists.add(next, row, 'area', color, winding);
    }
  }
}

/** The pieces of edges in each cell, by its place in reading order. A cell at each end of a row takes all that is outside. */
function cutEdges(lists: CellLists, ring: Area['ring']): Map<number, number[]> {
  const { columns, rows } = lists;
  const edgesByCell = new Map<number, number[]>();

  /** `y0` and `y1` are measured from the row's top. */
  function cutAcross(row: number, x0: number, y0: number, x1: number, y1: number): void {
    const first = clamp(cellAt(Math.min(x0, x1)), -1, columns);
    const last = clamp(cellAt(Math.max(x0, x1)), -1, columns);
    lists.reserve(last - first + 1);
    for (let column = first; column <= last; column++) {
      const left = column * SHAPE_CELL;
      const [low, high] = [column === first ? -Infinity : left, column === last ? Infinity : left + SHAPE_CELL];
      const [from, to] = [clamp(x0, low, high), clamp(x1, low, high)];
      const slope = first === last ? 0 : (y1 - y0) / (x1 - x0);
      const key = row * (columns + 2) + column + 1;
      const edges = edgesByCell.get(key) ?? [];
      edges.push(from - left, y0 + (from - x0) * slope, to - left, y1 + (to - x1) * slope);
      edgesByCell.set(key, edges);
    }
  }

  for (const [i, start] of ring.entries()) {
    const end = ring[(i + 1) % ring.length];
    // From here on, a pixel reaches from one whole coordinate to the next.
    const [x0, y0, x1, y1] = [start[0] + 0.5, start[1] + 0.5, end[0] + 0.5, end[1] + 0.5];
    const endRow = y0 === y1 ? 0 : Math.min(rows, Math.max(y0, y1) / SHAPE_CELL);
    for (let row = Math.max(0, cellAt(Math.min(y0, y1))); row < endRow; row++) {
      const top = row * SHAPE_CELL;
      const [from, to] = [clamp(y0, top, top + SHAPE_CELL), clamp(y1, top, top + SHAPE_CELL)];
      const slope = (x1 - x0) / (y1 - y0);
      cutAcross(row, x0 + (from - y0) * slope, from - top, x0 + (to - y0) * slope, to - top);
    }
  }
  return edgesByCell;
}

/** From a cell's first pixel to its middle, and from there to its farthest pixel. */
const MIDDLE = (SHAPE_CELL - 1) / 2;
const HALF_DIAGONAL = MIDDLE * Math.SQRT2;

function binBand(lists: CellLists, { path, width, radius }: Band, color: Color): void {
  const { columns, rows } = lists;
  const segmentsByCell = new Map<number, number[] | 'covered'>();
  const reach = width / 2 + 0.5;
  const margin = radius + reach;

  for (let i = Math.min(1, path.length - 1); i < path.length; i++) {
    const [[x0, y0], [x1, y1]] = [path[Math.max(0, i - 1)], path[i]];
    const length = lengthOf(x1 - x0, y1 - y0);
    const [alongX, alongY] = [(x1 - x0) / length || 0, (y1 - y0) / length || 0];
    const firstColumn = Math.max(0, cellAt(Math.min(x0, x1) - margin));
    const lastColumn = Math.min(columns - 1, cellAt(Math.max(x0, x1) + margin));
    const lastRow = Math.min(rows - 1, cellAt(Math.max(y0, y1) + margin));
    for (let row = Math.max(0, cellAt(Math.min(y0, y1) - margin)); row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const [x, y] = [x0 - column * SHAPE_CELL, y0 - row * SHAPE_CELL];
        const nearest = clamp((MIDDLE - x) * alongX + (MIDDLE - y) * alongY, 0, length);
        const distance = Math.abs(lengthOf(x + nearest * alongX - MIDDLE, y + nearest * alongY - MIDDLE) - radius);
        const clearance = distance - HALF_DIAGONAL - reach;
        if (clearance >= 0) {
          // No cell within that much can be touched either, so a long line's bounds are crossed in a few strides.
          column += cellAt(clearance);
          continue;
        }
        const key = row * columns + column;
        const segments = distance + HALF_DIAGONAL <= reach - 1 ? 'covered' : (segmentsByCell.get(key) ?? []);
        segmentsByCell.set(key, segments);
        if (segments === 'covered') continue;
        // Each pixel's nearest point lies no farther from the middle's than the pixel does from the middle.
        const [from, to] = [Math.max(0, nearest - HALF_DIAGONAL), Math.min(length, nearest + HALF_DIAGONAL)];
        lists.reserve(1);
        segments.push(x + from * alongX, y + from * alongY, (to - from) * alongX, (to - from) * alongY);
      }
    }
  }
  for (const [key, segments] of segmentsByCell) {
    const [column, row] = [key % columns, Math.floor(key / columns)];
    if (segments === 'covered') lists.cover(column, row, color);
    else lists.add(column, row, 'band', color, [width, radius, 0, 0], segments);
  }
}
