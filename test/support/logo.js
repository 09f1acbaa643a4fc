import { landscape } from '../../dist/samples/landscape.js';
import { paint } from './images.js';

/** A logo in two sizes, and a landscape in which it lies smaller and faded, at `place`. */
export function logoScene(kiln) {
  const isInk = (x, y) => {
    const radius = Math.hypot(x - 31.5, y - 31.5);
    const isArm = x > 23 && radius < 19 && Math.abs(Math.abs(y - 31.5) - (x - 26)) < 4;
    return (radius > 24 && radius < 29) || isArm || (x > 19 && x < 26 && radius < 19);
  };
  const large = kiln.fromPixels(paint(256, 256, (x, y) => (isInk(x / 4, y / 4) ? [0.6, 0.1, 0.1, 1] : [1, 1, 1, 1])));
  const logo = large.resize(64);
  const place = { x: 251, y: 143, width: 48 };
  const image = logo.resize(place.width);
  const picture = kiln.fromPixels(landscape(360, 240)).composite({ image, x: place.x, y: place.y, opacity: 0.6 });
  return { large, logo, picture, place };
}
