/** A place in the plane. In an image, the centres of pixels are at whole coordinates. */
export type Point = readonly [x: number, y: number];

/** Twice a triangle's area. It is positive for a left turn where y points up, which in an image is clockwise. */
export function turn(a: Point, b: Point, c: Point): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

export function distanceBetween(a: Point, b: Point): number {
  return Math.hypot(b[0] - a[0], b[1] - a[1]);
}
