import type { Size } from '../model/steps.js';
import { clamp } from '../ui/numbers.js';

/** Where a picture lies on the screen, all in the screen's own pixels. */
export interface Layout extends Size {
  readonly left: number;
  readonly top: number;
  /** Screen pixels for each of the picture's. */
  readonly scale: number;
}

/** The share of the view that a fitted picture takes. */
const FILL = 0.94;
const LARGEST_SCALE = 64;
const SMALLEST_ZOOM = 0.25;

/** Zoom and pan. They count from the fitted picture, so that one framing suits pictures of different sizes. */
export class Framing {
  #zoom = 1;
  /** The point in the middle of the view, as shares of the picture's sides. */
  #centre = [0.5, 0.5];

  fit(): void {
    this.#zoom = 1;
  }

  /** On whole pixels, so that a picture at 100% is exact. */
  layOut(picture: Size, view: Size): Layout {
    const scale = this.#zoom * fittedScale(picture, view);
    const [width, height] = [picture.width * scale, picture.height * scale];
    const start = (room: number, length: number, centre: number): number =>
      Math.round(length <= room ? (room - length) / 2 : clamp(room / 2 - centre * length, room - length, 0));
    const [x, y] = this.#centre;
    return { scale, width, height, left: start(view.width, width, x), top: start(view.height, height, y) };
  }

  /** Keeps what lies under `anchor`, a point in the view, in place. */
  zoomTo(scale: number, picture: Size, view: Size, [x, y] = [view.width / 2, view.height / 2]): void {
    const before = this.layOut(picture, view);
    const fitted = fittedScale(picture, view);
    const next = clamp(scale, Math.min(1, SMALLEST_ZOOM * fitted), Math.max(LARGEST_SCALE, fitted));
    this.#zoom = next / fitted;
    this.#centre = [
      (x - before.left) / before.width + (view.width / 2 - x) / (picture.width * next),
      (y - before.top) / before.height + (view.height / 2 - y) / (picture.height * next),
    ];
  }

  pan(across: number, down: number, picture: Size, view: Size): void {
    const { left, top, width, height } = this.layOut(picture, view);
    this.#centre = [(view.width / 2 - left - across) / width, (view.height / 2 - top - down) / height];
  }
}

function fittedScale(picture: Size, view: Size): number {
  return FILL * Math.min(view.width / picture.width, view.height / picture.height);
}
