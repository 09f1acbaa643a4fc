import { dot } from '../../core/matrix.js';
import { perspectiveBetween, rectangleOf } from '../../core/perspective.js';
import type { Point } from '../../core/points.js';
import type { Size } from '../../core/region.js';

/** That of a phone's usual lens, as a share of the photo's diagonal. Others are tried in steps of a factor. */
const [USUAL_FOCAL_LENGTH, FOCAL_STEP, FOCAL_STEPS] = [0.7, 1.02, 60];
/** A lens twice as long as usual is as unlikely as a corner that is 1.3° out of square. */
const FOCAL_DOUBT = 0.033;

/**
 * The width over the height of the rectangle that has these corners in a photo. Its sides' directions in space follow
 * from the corners, given the focal length, and that is taken to be the one which best puts them at right angles (after
 * Zhang and He). `skew` is about how far from square they still are, in radians.
 */
export function shapeInSpace(photo: Size, corners: readonly Point[]): { aspect: number; skew: number } {
  const centred = corners.map(([x, y]): Point => [x - (photo.width - 1) / 2, y - (photo.height - 1) / 2]);
  const [xs, ys, depths] = perspectiveBetween(rectangleOf(1, 1), centred);
  let best = { aspect: 1, skew: Number.POSITIVE_INFINITY };
  for (let step = -FOCAL_STEPS; step <= FOCAL_STEPS; step++) {
    const focal = USUAL_FOCAL_LENGTH * FOCAL_STEP ** step * Math.hypot(photo.width, photo.height);
    const [across, down] = [0, 1].map((axis) => [xs[axis], ys[axis], focal * depths[axis]]);
    const [width, height] = [Math.hypot(...across), Math.hypot(...down)];
    const skew = Math.hypot(dot(across, down) / width / height, FOCAL_DOUBT * step * Math.log(FOCAL_STEP));
    if (skew < best.skew) best = { aspect: width / height, skew };
  }
  return best;
}
