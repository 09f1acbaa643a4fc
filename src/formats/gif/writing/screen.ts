// What a player shows as a GIF is written, and so what each frame has to paint. Every tolerance is judged against that,
// and not against the frame before, so errors do not add up. A pixel is a word of RGBA that is opaque, or 0.
import { allocateBytes, viewAs } from '../../../core/memory.js';
import { areaOf, type Region, type Size } from '../../../core/region.js';
import type { ColorIndex } from '../../color-index.js';
import { type Choices, distanceBetween } from './lzw.js';

export const NOWHERE: Region = { x: 0, y: 0, width: 0, height: 0 };
const NEVER = -1;

/** Squared distances, beyond that of a pixel's nearest colour. */
export interface Tolerance {
  /** For leaving a pixel as it is. */
  readonly keep: number;
  /** For painting it in a colour that compresses better. */
  readonly paint: number;
}

/** A frame whose pixels have been given their nearest colours. */
export interface Approximation {
  readonly table: Int32Array;
  /** For whole rows, from row `top` on. */
  readonly indices: Uint8Array;
  readonly top: number;
  readonly isDithered: boolean;
  /** For pixels that the next frame changes, and for those that stay, whose errors would stay too. */
  readonly passing: Tolerance;
  readonly lasting: Tolerance;
}

export function allocateWords(count: number): Int32Array {
  return viewAs(Int32Array, allocateBytes(4 * count));
}

/** The bounds of the pixels that differ. */
export function boundsOfDifference(one: Int32Array, other: Int32Array, { width, height }: Size): Region {
  let [left, right, top, bottom] = [width, 0, height, 0];
  for (let y = 0, row = 0; y < height; y++, row += width) {
    let first = row;
    while (first < row + width && one[first] === other[first]) first++;
    if (first === row + width) continue;
    let end = row + width;
    while (end > row + right && one[end - 1] === other[end - 1]) end--;
    [left, right, top, bottom] = [Math.min(left, first - row), end - row, Math.min(top, y), y + 1];
  }
  return top < bottom ? { x: left, y: top, width: right - left, height: bottom - top } : NOWHERE;
}

/** The bounds of the pixels in `area` at which `holds` is true. It takes a pixel's place in the canvas. */
export function boundsWhere(area: Region, pitch: number, holds: (at: number) => boolean): Region {
  let [left, right, top, bottom] = [pitch, 0, area.y + area.height, 0];
  for (let y = area.y, row = y * pitch; y < area.y + area.height; y++, row += pitch) {
    let [first, end] = [area.x, area.x + area.width];
    while (first < end && !holds(row + first)) first++;
    if (first === end) continue;
    while (end > right && !holds(row + end - 1)) end--;
    [left, right, top, bottom] = [Math.min(left, first), Math.max(right, end), Math.min(top, y), y + 1];
  }
  return top < bottom ? { x: left, y: top, width: right - left, height: bottom - top } : NOWHERE;
}

export class Screen {
  readonly shown: Int32Array;
  /** For each pixel, the frame's colour for which what is shown was last found good enough. */
  readonly settled: Int32Array;
  readonly #width: number;
  /** By how much leaving each pixel as it is would be within its allowance. */
  readonly #margins: Int32Array;
  readonly #choices: Omit<Choices, 'count'>;

  constructor(size: Size) {
    const [shown, settled, margins, targets, slack, keeping] = Array.from({ length: 6 }, () =>
      allocateWords(areaOf(size)),
    );
    this.shown = shown;
    this.settled = settled;
    this.#width = size.width;
    this.#margins = margins;
    this.#choices = { targets, slack, keeping, indices: allocateBytes(areaOf(size)) };
  }

  /** Each pixel is to be its very colour. `mayKeep` is false where no index is left to be transparent. */
  exactChoices(frame: Int32Array, region: Region, colors: ColorIndex, mayKeep: boolean): Choices {
    const { targets, slack, keeping, indices } = this.#choices;
    let i = 0;
    let last = 0;
    let index = 0;
    for (let y = region.y; y < region.y + region.height; y++) {
      for (let at = y * this.#width + region.x, end = at + region.width; at < end; at++, i++) {
        const target = frame[at];
        if (target !== last) index = Math.max(0, colors.find(target));
        last = target;
        targets[i] = target;
        indices[i] = index;
        slack[i] = target === 0 ? NEVER : 0;
        keeping[i] = mayKeep && target === this.shown[at] ? 0 : NEVER;
      }
    }
    return { count: i, targets, slack, keeping, indices };
  }

  /** Judges the pixels of `changed`, and gives the bounds of those that must be painted. */
  judge(frame: Int32Array, next: Int32Array, changed: Region, approximation: Approximation): Region {
    const { table, indices, isDithered, passing, lasting } = approximation;
    const { shown, settled } = this;
    const width = this.#width;
    const margins = this.#margins;
    const offset = changed.y * width;
    for (let y = changed.y; y < changed.y + changed.height; y++) {
      for (let at = y * width + changed.x, end = at + changed.width; at < end; at++) {
        const target = frame[at];
        const tolerance = next[at] === target ? lasting.keep : passing.keep;
        if (target === settled[at]) margins[at] = 0;
        else if (shown[at] === 0) margins[at] = NEVER;
        // A dithered pixel stands for the colour that it was painted for, however far its own is from that.
        else if (isDithered) margins[at] = passing.keep - distanceBetween(target, settled[at]);
        else
          margins[at] =
            distanceBetween(target, table[indices[at - offset]]) + tolerance - distanceBetween(target, shown[at]);
      }
    }
    return boundsWhere(changed, width, (at) => margins[at] < 0);
  }

  /** It follows `judge`. `region` may reach past what was judged, where nothing has changed. */
  approximateChoices(frame: Int32Array, next: Int32Array, region: Region, approximation: Approximation): Choices {
    const { targets, slack, keeping, indices } = this.#choices;
    const { table, indices: nearest, isDithered, passing, lasting } = approximation;
    const { shown, settled } = this;
    const margins = this.#margins;
    const offset = approximation.top * this.#width;
    let i = 0;
    for (let y = region.y; y < region.y + region.height; y++) {
      for (let at = y * this.#width + region.x, end = at + region.width; at < end; at++, i++) {
        const target = frame[at];
        const isSettled = target === settled[at];
        const index = at >= offset && at - offset < nearest.length ? nearest[at - offset] : 0;
        const margin = isSettled ? 0 : margins[at];
        indices[i] = index;
        keeping[i] = margin;
        targets[i] = isDithered ? (margin < 0 ? table[index] : shown[at]) : target;
        if (target === 0) slack[i] = NEVER;
        else if (isDithered) slack[i] = 0;
        else if (isSettled) slack[i] = distanceBetween(target, shown[at]);
        else slack[i] = distanceBetween(target, table[index]) + (next[at] === target ? lasting.paint : passing.paint);
      }
    }
    return { count: i, targets, slack, keeping, indices };
  }

  /** Shows the indices that were written. A dithered pixel is settled only where it had to be painted. */
  show(
    frame: Int32Array,
    region: Region,
    table: Int32Array,
    transparentIndex: number | undefined,
    isDithered: boolean,
  ): void {
    const { indices, keeping } = this.#choices;
    for (let y = region.y, i = 0; y < region.y + region.height; y++) {
      for (let at = y * this.#width + region.x, end = at + region.width; at < end; at++, i++) {
        if (indices[i] !== transparentIndex) this.shown[at] = table[indices[i]];
        if (isDithered && keeping[i] < 0) this.settled[at] = frame[at];
      }
    }
    if (!isDithered) this.settled.set(frame);
  }

  clear({ x, y: top, width, height }: Region): void {
    for (let y = top; y < top + height; y++) {
      for (const pixels of [this.shown, this.settled]) pixels.fill(0, y * this.#width + x, y * this.#width + x + width);
    }
  }
}
