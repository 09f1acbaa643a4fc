// The backend makes the photo small, with and without its text, and the search goes on from there on the host: edges
// (edges.ts), lines through them (edge-lines.ts), outlines of four lines (outlines.ts), and the best that is paper.
// All their lengths are in the pixels of that small picture.
import type { KilnImage } from '../../api/image/image.js';
import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { bytesOf } from '../../core/memory.js';
import { parseOptions } from '../../core/parameters.js';
import type { Pixels } from '../../core/pixels.js';
import type { Point } from '../../core/points.js';
import { areaOf } from '../../core/region.js';
import { withChannels } from '../../graph/nodes.js';
import type { PreparedRequest } from '../../runtime/session.js';
import { requestOn } from '../request.js';
import { Brightness } from './brightness.js';
import { findEdgeLines } from './edge-lines.js';
import { findEdges } from './edges.js';
import { findOutlines } from './outlines.js';
import { isPaper, type Thumbnail } from './paper.js';
import { cornersOf, refineSides } from './refine.js';

const LONGER_SIDE = 512;
/** A closing of this radius fills the strokes of text. */
const TEXT_RADIUS = 2;
const NOISE_SIGMA = 0.8;

/**
 * Finds a sheet of light paper that lies wholly in a photo, and gives its corners as `rectify` and `scanPage` take them:
 * top left, top right, bottom right and bottom left. It gives null where there is none.
 */
export function findDocument(photo: KilnImage, options?: Abortable): Promise<Point[] | null> {
  return requestOn('findDocument', 'photo', photo, () => prepareDocument(photo, options));
}

function prepareDocument(photo: KilnImage, options: unknown): PreparedRequest<Point[] | null> {
  const { signal } = parseOptions('findDocument', { signal: signalParameter }, options);
  const resized = photo.resize({ width: LONGER_SIDE, height: LONGER_SIDE, fit: 'inside', filter: 'bilinear' });
  const small = (resized.node.type.opaque ? resized : resized.flatten('black')).convert({
    format: 'u8',
    colorSpace: 'srgb',
  });
  const { width, height } = small;
  const views = [small, small.dilate(TEXT_RADIUS).erode(TEXT_RADIUS)].map((image) => {
    const pixels: Pixels<'u8'> = { width, height, data: new Uint8ClampedArray(4 * areaOf(small)) };
    return { node: withChannels(image.gaussianBlur(NOISE_SIGMA).node, 4), into: bytesOf(pixels.data), pixels };
  });
  const toPhoto = ([x, y]: Point): Point => [
    ((x + 0.5) * photo.width) / width - 0.5,
    ((y + 0.5) * photo.height) / height - 0.5,
  ];
  function finish(): Point[] | null {
    const [plain, closed] = views.map(({ pixels }) => new Brightness(pixels));
    return findPage({ pixels: views[0].pixels, plain, closed })?.map(toPhoto) ?? null;
  }
  return { targets: views, signal, finish };
}

function findPage(thumbnail: Thumbnail): Point[] | undefined {
  for (const outline of findOutlines(findEdgeLines(findEdges(thumbnail.plain, thumbnail.closed)))) {
    const sides = refineSides(thumbnail.plain, outline.sides);
    if (!isPaper(thumbnail, sides, outline.score)) continue;
    // The top is the side whose normal, which points inwards, points most nearly down.
    const top = sides.reduce((best, side, i) => (side.sin > sides[best].sin ? i : best), 0);
    return cornersOf([...sides.slice(top), ...sides.slice(0, top)]);
  }
  return undefined;
}
