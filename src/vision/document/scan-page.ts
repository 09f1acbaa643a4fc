import { KilnImage } from '../../api/image/image.js';
import { dot } from '../../core/matrix.js';
import { choice, invalidParameter, parseOptions, parseParameter } from '../../core/parameters.js';
import { checkCorners, fourPoints, perspectiveBetween, rectangleOf, sideLengths } from '../../core/perspective.js';
import type { Point } from '../../core/points.js';
import type { Size } from '../../core/region.js';
import { fillDips } from '../../kernels/vision/dips/dips.js';
import { checkSides } from '../../operations/geometry/sides.js';
import { shapeInSpace } from './shape.js';

export const SCAN_MODES = ['color', 'gray', 'black-and-white'] as const;

export interface ScanPageOptions {
  /** By default `color`. */
  mode?: (typeof SCAN_MODES)[number];
}

const OPTIONS = { mode: choice(SCAN_MODES).default('color') };

/** This share is cut from each side, so that no sliver of the desk shows where the paper curls. */
const TRIM = 0.01;
/** The light is worked out on the page at this size, where a closing of this radius fills the strokes of text. */
const [LIGHT_SIDE, TEXT_RADIUS] = [512, 3];
/** Nothing darker than this share of the brightest paper is taken for paper in shadow. */
const DEEPEST_SHADOW = 0.35;
/** As shares of the paper's own brightness: what becomes black, what becomes white, and the line between the two. */
const [INK, PAPER, THRESHOLD] = [0.15, 0.9, 0.72];

/** Flattens the page that has these corners in a photo, in its true proportions, and evens out its light. It is lazy. */
export function scanPage(photo: KilnImage, corners: readonly Point[], options?: ScanPageOptions): KilnImage {
  if (!(photo instanceof KilnImage)) throw invalidParameter('scanPage', 'photo', 'an image', photo);
  checkCorners('scanPage', parseParameter('scanPage', 'corners', fourPoints(), corners));
  const { mode } = parseOptions('scanPage', OPTIONS, options);
  const toPhoto = perspectiveBetween(rectangleOf(1, 1), corners);
  const trimmed = rectangleOf(1 - 2 * TRIM, 1 - 2 * TRIM).map(([u, v]): Point => {
    const [x, y, w] = toPhoto.map((row) => dot(row, [u + TRIM, v + TRIM, 1]));
    return [x / w, y / w];
  });
  const size = pageSize(photo, corners);
  checkSides('scanPage', size);
  const flat = photo.rectify({ corners: trimmed, ...size, filter: 'bicubic' });
  const opaque = flat.node.type.opaque ? flat : flat.flatten();
  const page = mode === 'color' ? opaque : opaque.grayscale();
  const even = page.combine({ image: lightOn(page), mode: 'divide' });
  return mode === 'black-and-white' ? even.threshold(THRESHOLD) : even.levels({ black: INK, white: PAPER });
}

/** What the page would look like with nothing printed on it. */
function lightOn(page: KilnImage): KilnImage {
  const small = page.resize({ width: LIGHT_SIDE, height: LIGHT_SIDE, fit: 'inside', filter: 'bilinear' }).convert('u8');
  const textless = small.dilate(TEXT_RADIUS).erode(TEXT_RADIUS);
  // A picture has paper all round it, but a shadow comes in over an edge.
  const paper = textless.derive(fillDips(textless.node, DEEPEST_SHADOW));
  return paper.resize({ width: page.width, height: page.height, fit: 'fill', filter: 'bilinear' });
}

/** A tilted page is foreshortened, so one side is stretched. Neither loses resolution. */
function pageSize(photo: Size, corners: readonly Point[]): Size {
  const [width, height] = sideLengths(corners);
  // Corners that no camera would see must not stretch the page without end.
  const stretch = Math.max(1 / 3, Math.min(3, shapeInSpace(photo, corners).aspect / (width / height)));
  return { width: Math.ceil(width * Math.max(1, stretch)), height: Math.ceil(height * Math.max(1, 1 / stretch)) };
}
