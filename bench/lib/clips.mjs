// Clips in true colour, for the GIF encoders. Each has a size, and `frameAt(t)`, which gives RGBA.
import { makeFrame } from './frames.mjs';

function painted(width, height, colorAt) {
  function frameAt(t) {
    const data = new Uint8ClampedArray(4 * width * height);
    for (let y = 0, at = 0; y < height; y++) for (let x = 0; x < width; x++, at += 4) data.set(colorAt(x, y, t), at);
    return data;
  }
  return { width, height, frameAt };
}

/** From 0 to 1, and the same for the same numbers. */
function hash(a, b, c) {
  const mixed = Math.imul(a ^ Math.imul(b ^ Math.imul(c + 1, 0x85ebca6b), 0xc2b2ae35), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
}

const mix = (below, above, share) => below.map((level, i) => level + (above[i] - level) * share);
const clamp = (share) => Math.min(1, Math.max(0, share));

/** A shaded ball's colour at an offset from its centre, and how much of that pixel it covers. */
function ball(dx, dy, radius, hue) {
  const light = clamp(1 - Math.hypot(dx + radius / 3, dy + radius / 3) / (1.5 * radius));
  const color = [0, 2.1, 4.2].map((phase) => 40 + light * (130 + 85 * Math.cos(hue + phase)));
  return [[...color, 255], clamp(radius - Math.hypot(dx, dy))];
}

/** A camera with a little noise follows a ball: it stands for 30 frames, and pans for the next 20. */
export function footage(width, height) {
  const photo = makeFrame('photo', 2 * width, height);
  return painted(width, height, (x, y, t) => {
    const pan = 2 * (20 * Math.floor(t / 50) + Math.max(0, (t % 50) - 30));
    const at = 4 * (y * photo.width + ((x + pan) % photo.width));
    const scene = mix(
      [...photo.data.subarray(at, at + 4)],
      ...ball(x - width * (0.5 + 0.3 * Math.sin(t / 9)), y - 0.6 * height, height / 6, 0),
    );
    return scene.map((level, i) => (i < 3 ? level + 5 * (hash(x, y, 3 * t + i) - 0.5) : 255));
  });
}

/** Smoothed text in three colours is typed and scrolled under a title bar with a gradient, and a pointer moves over it. */
export function screencast(width, height) {
  const inks = [
    [36, 41, 47, 255],
    [207, 34, 46, 255],
    [5, 80, 174, 255],
  ];
  return painted(width, height, (x, y, t) => {
    const [pointer, cover] = ball(
      x - width * (0.5 + 0.4 * Math.sin(t / 14)),
      y - height * (0.5 + 0.3 * Math.cos(t / 11)),
      9,
      4,
    );
    if (cover > 0) return pointer;
    if (y < 40) return [60 + (90 * x) / width, 90 + y, 200 - (60 * x) / width, 255];
    const down = y + 18 * Math.floor(t / 25);
    const [line, column] = [Math.floor(down / 18), Math.floor(x / 9)];
    const length = line === 20 + Math.floor(t / 25) ? 3 * (t % 25) : 20 + 100 * hash(line, 0, 0);
    const letter = Math.floor(30 * hash(line, column, 1));
    const isInk = column > 3 && column < length && letter > 4 && down % 18 < 11 && x % 9 < 7;
    const stroke = isInk ? clamp(3 * hash(letter, x % 9, (down % 18) >> 1) - 1.5) : 0;
    return mix([246, 248, 250, 255], inks[Math.floor(3 * hash(line, column >> 3, 2))], stroke);
  });
}

/** A ball bounces on a clear canvas, and slowly changes its colour. */
export function sticker(side) {
  return painted(side, side, (x, y, t) => {
    const [color, cover] = ball(
      x - side * (0.5 + 0.1 * Math.sin(t / 5)),
      y - side * (0.65 - 0.3 * Math.abs(Math.sin(t / 8))),
      side / 3,
      t / 60,
    );
    return cover >= 0.5 ? color : [0, 0, 0, 0];
  });
}
