export type Point = readonly [x: number, y: number];

/** Something on the picture that the user moves. Places and sizes are in the picture's own pixels. */
export interface Handle {
  readonly label: string;
  /** Its middle. */
  readonly at: Point;
  /** For an edge or an area. On the screen it is never too small to be grasped. */
  readonly size?: Point;
  /** Its classes in the style sheet. */
  readonly look: string;
  readonly cursor?: string;
  /** `by` counts from where this handle is, so a drag keeps to the one that it began with. */
  move(by: Point): void;
  /** Called when the pointer lets go, and for Enter. */
  drop?(by: Point): void;
}

/** Straight lines through points. A `shade` darkens all that lies outside them. */
export interface Line {
  readonly look: 'solid' | 'dashed' | 'faint' | 'shade';
  readonly points: readonly Point[];
}

/** What a tool shows on the picture. Later handles lie over earlier ones. */
export interface Figure {
  readonly lines: readonly Line[];
  readonly handles: readonly Handle[];
  /** Called for a click or a tap that is on no handle. */
  tap?(at: Point): void;
}

export function plus([x, y]: Point, [across, down]: Point, times = 1): Point {
  return [x + times * across, y + times * down];
}

export function closed(points: readonly Point[]): Point[] {
  return [...points, points[0]];
}
