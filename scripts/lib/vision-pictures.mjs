// The pictures of docs/vision.md.
import sharp from 'sharp';
import * as vision from '../../dist/vision/index.js';
import { deskPhoto } from '../../test/support/desk/photos.js';
import { logoScene } from '../../test/support/logo.js';

const DESK_SEED = 32;

const outline = (points) => `<polygon points="${points.join(' ')}"/>`;

/** Draws SVG shapes on an image, whose pixels' centres are at whole coordinates. */
async function marked(kiln, image, shapes) {
  const group = `<g fill="none" stroke="#00e060" stroke-width="2" transform="translate(.5 .5)">${shapes.join('')}</g>`;
  const svg = `<svg width="${image.width}" height="${image.height}">${group}</svg>`;
  return image.composite({ image: await kiln.open(await sharp(Buffer.from(svg)).png().toBuffer()) });
}

/** A map from each file's name to a lazy image. */
export async function drawVisionPictures(kiln) {
  const photo = await kiln.open((await deskPhoto(DESK_SEED, { longSide: 1600 })).jpeg);
  const small = photo.resize({ width: 360, height: 360, fit: 'inside' });
  const corners = await vision.findDocument(photo);
  const scanned = (mode) => vision.scanPage(photo, corners, { mode }).resize({ height: small.height });

  const { large, logo, picture, place } = logoScene(kiln);
  const { x, y, scores } = await vision.matchTemplate(picture, logo.resize(place.width));
  const box = `<rect x="${x}" y="${y}" width="${place.width}" height="${place.width}"/>`;

  const contours = await vision.findContours(large.threshold().invert());
  const spots = await vision.findCorners(large.gaussianBlur(1.5), { count: 7, minDistance: 20 });
  const lines = await vision.findLines(small.median(3).canny({ low: 0.2, high: 0.4 }), { count: 4 });
  return new Map([
    ['scan-photo.webp', await marked(kiln, small, [outline(await vision.findDocument(small))])],
    ['scan-color.webp', scanned('color')],
    ['scan-black-and-white.webp', scanned('black-and-white')],
    ['logo-found.webp', await marked(kiln, picture, [box])],
    ['logo-scores.webp', scores],
    [
      'contours.webp',
      await marked(
        kiln,
        large,
        contours.map(({ points }) => outline(points)),
      ),
    ],
    [
      'corners.webp',
      await marked(
        kiln,
        large,
        spots.map(([u, v]) => `<circle cx="${u}" cy="${v}" r="5"/>`),
      ),
    ],
    [
      'lines.webp',
      await marked(
        kiln,
        small,
        lines.map(({ ends }) => outline(ends)),
      ),
    ],
  ]);
}
