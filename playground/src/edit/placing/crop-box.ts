import type { Size } from '../../model/steps.js';
import { clamp } from '../../ui/numbers.js';
import type { Point } from '../../view/figure.js';

export type Box = { readonly x: number; readonly y: number } & Size;

/** The sides that a handle moves, across and down: −1 is the left or the top, 1 the other, and 0 neither. */
export type Sides = readonly [across: number, down: number];

/** The nearest box of whole pixels that lies inside the picture. It is moved before it is cut. */
export function inside(box: Box, picture: Size): Box {
  const width = clamp(Math.round(box.width), 1, picture.width);
  const height = clamp(Math.round(box.height), 1, picture.height);
  const x = clamp(Math.round(box.x), 0, picture.width - width);
  return { x, y: clamp(Math.round(box.y), 0, picture.height - height), width, height };
}

/** Moves sides, while those opposite stay. With a `ratio` of width to height, the box keeps that shape. */
export function resized(box: Box, sides: Sides, by: Point, picture: Size, ratio?: number): Box {
  const [across, down] = [
    axisOf(box.x, box.width, picture.width, sides[0], by[0]),
    axisOf(box.y, box.height, picture.height, sides[1], by[1]),
  ];
  let [width, height] = [clamp(across.wanted, 1, across.room), clamp(down.wanted, 1, down.room)];
  if (ratio) {
    // The side that has gone further leads.
    const isWidthLeading = Math.abs(sides[0] * by[0]) >= Math.abs(sides[1] * by[1] * ratio) && sides[0] !== 0;
    const wanted = isWidthLeading ? across.wanted : down.wanted * ratio;
    width = clamp(wanted, Math.max(1, ratio), Math.min(across.room, down.room * ratio));
    height = width / ratio;
  }
  [width, height] = [width, height].map((length) => Math.max(1, Math.round(length)));
  return inside({ x: across.startFor(width), y: down.startFor(height), width, height }, picture);
}

/** A box of this shape with the same middle, and the same area where the picture has room. */
export function reshaped(box: Box, ratio: number, picture: Size): Box {
  const width = Math.min(Math.sqrt(box.width * box.height * ratio), picture.width, picture.height * ratio);
  const height = width / ratio;
  return inside({ x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height }, picture);
}

interface Axis {
  readonly wanted: number;
  /** The greatest length that stays in the picture. */
  readonly room: number;
  startFor(length: number): number;
}

/** Where neither side is dragged, both give way alike. */
function axisOf(start: number, length: number, limit: number, side: number, by: number): Axis {
  return {
    wanted: length + side * by,
    room: side === 0 ? limit : side < 0 ? start + length : limit - start,
    startFor: (next) => start + ((length - next) * (1 - side)) / 2,
  };
}
