// The formulas of docs/reference/geometry.md#finding-the-subject.
import { generate, pixelAt, premultiplied } from './image.js';
import { resize } from './operations/resize.js';

const STEPS = 64;
const SKIN = [0.72, 0.535, 0.44];

const sum = (values) => values.reduce((total, value) => total + value, 0);

function smallCopy(image) {
  const longest = Math.max(96, image.width, image.height);
  const [width, height] = [image.width, image.height].map((side) => Math.ceil((96 * side) / longest));
  return premultiplied(resize.reference(image, { width, height, fit: 'fill', filter: 'area' }));
}

function interestAt(small, x, y) {
  const own = pixelAt(small, x, y);
  const around = [-1, 1].flatMap((step) => [pixelAt(small, x + step, y), pixelAt(small, x, y + step)]);
  const detail = Math.hypot(...own.map((value, i) => value - sum(around.map((it) => it[i])) / 4));
  const rgb = own.slice(0, 3);
  const chroma = Math.max(...rgb) - Math.min(...rgb);
  const offSkin = Math.hypot(...rgb.map((value, i) => value / Math.max(Math.hypot(...rgb), 0.3) - SKIN[i]));
  const skin = Math.min(1, Math.max(0, 2 - offSkin / 0.07));
  const height = 1.25 - (0.5 * (y + 0.5)) / small.height;
  return ((height * Math.min(detail, 0.15) + 0.01 * own[3]) * (1 + 2 * chroma + 6 * skin)) ** 2;
}

/** The window of that size on the subject of an image that needs no scaling. */
export function cropToSubject(image, window) {
  const side = window.height < image.height ? 'height' : 'width';
  const small = smallCopy(image);
  const lines = new Array(small[side]).fill(0);
  for (let y = 0; y < small.height; y++) {
    for (let x = 0; x < small.width; x++) lines[side === 'width' ? x : y] += interestAt(small, x, y);
  }
  const length = (lines.length * window[side]) / image[side];
  const meanNear = (middle, reach) => {
    const weights = lines.map((_, i) => Math.max(0, 1 - ((i + 0.5 - middle) / Math.max(1, reach)) ** 2));
    return sum(weights.map((it, i) => it * lines[i])) / sum(weights);
  };
  const scoreAt = (place) => {
    const start = place * (lines.length - length);
    const inside = meanNear(start + length / 2, length / 2);
    const onEdge = side === 'height' ? meanNear(start, length / 8) : 0;
    return inside && (inside ** 2 / (inside + 0.4 * onEdge)) * (1 - 0.8 * (place - 0.5) ** 2);
  };
  const places = Array.from({ length: STEPS + 1 }, (_, i) => i / STEPS);
  const best = places.reduce((held, place) => (scoreAt(place) > scoreAt(held) ? place : held), 0.5);
  const [left, top] = ['width', 'height'].map((it) => Math.round(best * (image[it] - window[it])));
  return generate({ ...image, ...window }, (x, y) => pixelAt(image, left + x, top + y));
}
