// A picture is cut into square cells, and each has a list of the marks that touch it, in the order that they are painted.
// A mark is a few vectors of four floats: its colour; how far on the next mark is (or 0), its kind and its number of
// segments; what its kind needs; and then the segments, each measured from the cell's corner.
import { CELL_LISTS_WIDTH, MARK_KINDS, SHAPE_CELL } from '../../../core/abi.js';
import type { Color } from '../../../core/color.js';
import { KilnError } from '../../../core/errors.js';
import { clip, type Region, type Size, scaleOutwards } from '../../../core/region.js';
import { Input, sourceNode } from '../../../graph/nodes.js';
import { type ImageType, planeOf, rgbaOf } from '../../../graph/types.js';

/** 64 MiB, which any device can bind. An index this large is still exact as a float. */
const MOST_VECTORS = 2 ** 22;
const [ALPHA, NEXT, KIND, COUNT] = [3, 4, 5, 6];
const SOLID = MARK_KINDS.indexOf('solid');
const HEADER_FLOATS = 8;
const NONE = -1;
const isMark = (start: number): boolean => start !== NONE;

/** The marks of a row of cells lie together, so that a tile reads only those of its own rows. */
interface CellRow {
  /** It grows, and `length` of it is in use. */
  floats: Float32Array;
  length: number;
  /** For each column, where its first and its last mark start in `floats`, or `NONE`. */
  readonly firsts: Int32Array;
  readonly lasts: Int32Array;
}

/** The lists as images, so that each tile is given only its part. */
export interface PackedLists {
  /** For each cell from `corner` on, the index of its first mark, or 0. */
  readonly heads: Input<ImageType>;
  readonly corner: readonly [column: number, row: number];
  readonly marks: Input<ImageType>;
  /** The pixels of those cells. */
  readonly painted: Region;
  readonly vectorsPerCell: number;
}

export class CellLists {
  readonly columns: number;
  readonly rows: number;
  readonly #size: Size;
  /** A row is made with its first mark. */
  readonly #rows: (CellRow | undefined)[];
  #vectors = 0;

  constructor(size: Size) {
    this.#size = size;
    this.columns = Math.ceil(size.width / SHAPE_CELL);
    this.rows = Math.ceil(size.height / SHAPE_CELL);
    this.#rows = Array.from({ length: this.rows });
  }

  /** Counts vectors as they are found, before the memory for a whole shape's is taken. */
  reserve(vectors: number): void {
    this.#vectors += vectors;
    if (this.#vectors <= MOST_VECTORS) return;
    throw new KilnError('too-large', 'drawShapes: the outlines are too long for one step; share them among several');
  }

  /** The segments must have been reserved. */
  add(
    column: number,
    row: number,
    kind: (typeof MARK_KINDS)[number],
    color: Color,
    details: readonly number[] = [],
    segments: readonly number[] = [],
  ): void {
    this.reserve((HEADER_FLOATS + details.length) / 4);
    const cells = this.#rowAt(row);
    const start = cells.length;
    cells.length += HEADER_FLOATS + details.length + segments.length;
    if (cells.length > cells.floats.length) {
      const grown = new Float32Array(2 * cells.length);
      grown.set(cells.floats);
      cells.floats = grown;
    }
    const { floats, firsts, lasts } = cells;
    for (let i = 0; i < 4; i++) floats[start + i] = color[i];
    floats[start + KIND] = MARK_KINDS.indexOf(kind);
    floats[start + COUNT] = segments.length / 4;
    // `set` is slow to start on a plain array, and these are short.
    let at = start + HEADER_FLOATS;
    for (let i = 0; i < details.length; i++) floats[at++] = details[i];
    for (let i = 0; i < segments.length; i++) floats[at++] = segments[i];
    if (firsts[column] === NONE) firsts[column] = start;
    else floats[lasts[column] + NEXT] = (start - lasts[column]) / 4;
    lasts[column] = start;
  }

  /** Paints all of a cell. Such marks in a row become one, so that shapes may overlap any number of times. */
  cover(column: number, row: number, color: Color): void {
    const { floats, lasts } = this.#rowAt(row);
    const last = lasts[column];
    if (last === NONE || floats[last + KIND] !== SOLID) {
      this.add(column, row, 'solid', color);
      return;
    }
    const alpha = color[3] + floats[last + ALPHA] * (1 - color[3]);
    for (let c = 0; c < 3; c++) floats[last + c] += ((color[c] - floats[last + c]) * color[3]) / alpha;
    floats[last + ALPHA] = alpha;
  }

  /** Gives nothing where no cell has a mark. */
  pack(): PackedLists | undefined {
    const cells = this.#bounds();
    if (!cells) return undefined;
    const rows = this.#rows.slice(cells.y, cells.y + cells.height);
    // The first vector is unused, so that 0 can stand for no mark.
    const starts = [1];
    for (const [i, row] of rows.entries()) starts.push(starts[i] + (row?.length ?? 0) / 4);
    const size = { width: CELL_LISTS_WIDTH, height: Math.ceil(starts[rows.length] / CELL_LISTS_WIDTH) };
    const marks = new Float32Array(4 * size.width * size.height);
    const heads = new Float32Array(cells.width * cells.height);
    for (const [i, row] of rows.entries()) {
      if (!row) continue;
      marks.set(row.floats.subarray(0, row.length), 4 * starts[i]);
      for (let column = 0; column < cells.width; column++) {
        const first = row.firsts[cells.x + column];
        if (first !== NONE) heads[i * cells.width + column] = starts[i] + first / 4;
      }
    }

    const cellsUnder = (region: Region): Region => {
      const under = scaleOutwards(region, 1 / SHAPE_CELL);
      return { ...under, x: under.x - cells.x, y: under.y - cells.y };
    };
    const marksUnder = (region: Region): Region => {
      const { y, height } = clip(cellsUnder(region), cells);
      const top = Math.floor(starts[y] / CELL_LISTS_WIDTH);
      return { x: 0, y: top, width: CELL_LISTS_WIDTH, height: Math.ceil(starts[y + height] / CELL_LISTS_WIDTH) - top };
    };
    return {
      heads: new Input(sourceNode(planeOf(cells, 'f32'), heads), { needs: cellsUnder, accepts: [1] }),
      corner: [cells.x, cells.y],
      marks: new Input(sourceNode(rgbaOf(size, 'f32', { colorSpace: 'none' }), marks), { needs: marksUnder }),
      painted: clip(scaleOutwards(cells, SHAPE_CELL), this.#size),
      vectorsPerCell: starts[rows.length] / heads.length,
    };
  }

  #rowAt(row: number): CellRow {
    this.#rows[row] ??= {
      floats: new Float32Array(),
      length: 0,
      firsts: new Int32Array(this.columns).fill(NONE),
      lasts: new Int32Array(this.columns).fill(NONE),
    };
    return this.#rows[row];
  }

  /** In cells. */
  #bounds(): Region | undefined {
    let [left, top, right, bottom] = [this.columns, this.rows, 0, 0];
    for (const [row, cells] of this.#rows.entries()) {
      if (!cells) continue;
      left = Math.min(left, cells.firsts.findIndex(isMark));
      right = Math.max(right, cells.firsts.findLastIndex(isMark) + 1);
      [top, bottom] = [Math.min(top, row), row + 1];
    }
    return bottom > 0 ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
  }
}
