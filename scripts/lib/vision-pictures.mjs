// The pictures of docs/guides/vision.md.
import * as vision from '../../dist/vision/index.js';
import { deskPhoto } from '../../test/support/desk/photos.js';
import { logoScene } from '../../test/support/logo.js';

const DESK_SEED = 32;

const marked = (image, shapes) => image.drawShapes({ shapes, stroke: '#00e060', strokeWidth: 2 });

/** A map from each file's name to a lazy image. */
export async function drawVisionPictures(kiln) {
  const photo = await kiln.open((await deskPhoto(DESK_SEED, { longSide: 1600 })).jpeg);
  const small = photo.resize({ width: 360, height: 360, fit: 'inside' });
  const corners = await vision.findDocument(photo);
  const scanned = (mode) => vision.scanPage(photo, corners, { mode }).resize({ height: small.height });

  const { large, logo, picture, place } = logoScene(kiln);
  const { x, y, scores } = await vision.matchTemplate(picture, logo.resize(place.width));
  const box = { x, y, width: place.width, height: place.width };

  const contours = await vision.findContours(large.threshold().invert());
  const spots = await vision.findCorners(large.gaussianBlur(1.5), { count: 7, minDistance: 20 });
  const lines = await vision.findLines(small.median(3).canny({ low: 0.2, high: 0.4 }), { count: 4 });
  const outlines = contours.map(({ points }) => ({ polygon: points }));
  const circles = spots.map((circle) => ({ circle, radius: 5 }));
  const strokes = lines.map(({ ends }) => ({ line: ends }));
  return new Map([
    ['scan-photo.webp', marked(small, [{ polygon: await vision.findDocument(small) }])],
    ['scan-color.webp', scanned('color')],
    ['scan-black-and-white.webp', scanned('black-and-white')],
    ['logo-found.webp', marked(picture, [{ rectangle: box }])],
    ['logo-scores.webp', scores],
    ['contours.webp', marked(large, outlines)],
    ['corners.webp', marked(large, circles)],
    ['lines.webp', marked(small, strokes)],
  ]);
}
