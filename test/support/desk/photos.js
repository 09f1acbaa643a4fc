// Photos of cluttered desks, with a page or without, made from a seed: at any turn, tilted by up to 35°, under uneven
// and tinted light with shadows, and then blurred, made noisy and saved as JPEG.
import sharp from 'sharp';
import { seededRandom } from '../images.js';
import { clouds, DESKS, hash, printedPage, scaled, vividColor } from './surfaces.js';

/** A flat thing on the desk: a rectangle with rounded corners, whose sides may bow. */
function thing([x, y], angle, [width, height], colorAt, { rounding = 0, bow = 0, shadow = 0.25 } = {}) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const reach = (Math.hypot(width, height) / 2 + 0.05) ** 2;
  const place = (u, v) => [x + u * width * cos - v * height * sin, y + u * width * sin + v * height * cos];
  return {
    corners: [place(-0.5, -0.5), place(0.5, -0.5), place(0.5, 0.5), place(-0.5, 0.5)],
    /** Paints it over `color`. `pixel` is a pixel's size there. */
    over(color, atX, atY, pixel) {
      if ((atX - x) ** 2 + (atY - y) ** 2 > reach) return color;
      const u = (atX - x) * cos + (atY - y) * sin;
      const v = (atY - y) * cos - (atX - x) * sin;
      const across = Math.abs(u + bow * (1 - 4 * (v / height) ** 2)) - width / 2 + rounding;
      const down = Math.abs(v) - height / 2 + rounding;
      const outside = (across > 0 && down > 0 ? Math.sqrt(across ** 2 + down ** 2) : Math.max(across, down)) - rounding;
      const under = scaled(color, u + v > 0 ? 1 - shadow * Math.min(1, Math.max(0, 1 - outside / 0.012)) : 1);
      const cover = Math.min(1, 0.5 - outside / pixel);
      if (cover <= 0) return under;
      const own = colorAt(u / width + 0.5, v / height + 0.5);
      return cover === 1 ? own : own.map((level, i) => under[i] + cover * (level - under[i]));
    },
  };
}

const plain = (color) => () => color;
const ringed = (rim, middle) => (u, v) => ((u - 0.5) ** 2 + (v - 0.5) ** 2 < 0.14 ? middle : rim);

/** Each gives a size, a surface and a shape. Large things lie under the page, and small ones may lie across its edge. */
const LARGE_THINGS = [
  function book(random) {
    const [cover, title] = [vividColor(random), scaled([1, 1, 0.9], random(0.1, 0.9))];
    const isTitle = (u, v) => Math.abs(v - 0.3) < 0.04 && Math.abs(u - 0.5) < 0.3 && hash((30 * u) | 0, 1) < 0.7;
    return [[random(0.5, 0.8), random(0.7, 1.1)], (u, v) => (isTitle(u, v) ? title : cover)];
  },
  function laptop(random) {
    const metal = scaled([1, 1, 1.03], random(0.35, 0.7));
    const isKey = (u, v) => Math.abs(u - 0.5) < 0.44 && v > 0.1 && v < 0.6 && (15 * u) % 1 < 0.8 && (10 * v) % 1 < 0.8;
    return [[1.1, 0.75], (u, v) => (isKey(u, v) ? [0.1, 0.1, 0.1] : metal), { rounding: 0.04 }];
  },
  function plate(random) {
    const size = random(0.5, 0.9);
    return [[size, size], ringed([0.92, 0.92, 0.9], [0.85, 0.85, 0.84]), { rounding: size / 2 }];
  },
  function mat(random) {
    return [[random(0.9, 1.4), random(0.7, 1)], random() < 0.5 ? DESKS.dark(random) : DESKS.wood(random)];
  },
];

const SMALL_THINGS = [
  (random) => [[0.5, 0.035], plain(random() < 0.3 ? [0.9, 0.9, 0.9] : vividColor(random)), { rounding: 0.015 }],
  () => [[0.24, 0.5], plain([0.06, 0.06, 0.08]), { rounding: 0.035 }],
  () => [[0.28, 0.28], ringed([0.93, 0.93, 0.93], [0.25, 0.14, 0.07]), { rounding: 0.14 }],
  (random) => [[0.25, 0.25], plain([0.95, random(0.6, 0.92), 0.45])],
  (random) => [[0.4, 0.08], plain(scaled([0.9, 0.66, 0.55], random(0.45, 1))), { rounding: 0.04 }],
];

/** A pinhole camera: functions from the desk to the photo and back. */
function cameraOf(random, width, height, distance) {
  const [tilt, heading, roll] = [random(0, 0.61), random(0, 2 * Math.PI), random(0, 2 * Math.PI)];
  const focal = random(0.6, 0.9) * Math.hypot(width, height);
  const depth = (distance * focal) / Math.min(width, height);
  const [cos, sin] = [Math.cos(tilt), Math.sin(tilt)];
  const turned = (angle) => {
    const [c, s] = [Math.cos(angle), Math.sin(angle)];
    return (x, y) => [x * c - y * s, x * s + y * c];
  };
  const [head, unhead, spin, unspin] = [heading, -heading, roll, -roll].map(turned);
  return {
    toPhoto(place) {
      const [x, y] = head(...place);
      const [u, v] = spin((focal * x) / (depth + y * sin), (focal * y * cos) / (depth + y * sin));
      return [u + (width - 1) / 2, v + (height - 1) / 2];
    },
    toDesk(column, row) {
      const view = unspin(column - (width - 1) / 2, row - (height - 1) / 2);
      const y = (view[1] * depth) / (focal * cos - view[1] * sin);
      const pixel = (depth + y * sin) / focal;
      const place = unhead(view[0] * pixel, y);
      return { x: place[0], y: place[1], pixel };
    },
  };
}

/** How much light falls on each place of the photo, which is measured from its middle in diagonals. */
function lightOf(random) {
  const [level, slopeX, slopeY, falloff] = [random(0.6, 1.08), random(-0.5, 0.5), random(-0.5, 0.5), random(0, 0.9)];
  const [depth, softness] = [random() < 0.6 ? random(0.2, 0.55) : 0, random(0.004, 0.08)];
  const [angle, offset, wobble] = [random(0, 2 * Math.PI), random(-0.1, 0.2), random() < 0.5 ? 0.2 : 0];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return (x, y) => {
    const into = x * cos + y * sin - offset + wobble * (clouds(5 * x + 9, 5 * y + 9) - 0.5);
    const shade = depth * Math.min(1, Math.max(0, 0.5 + into / softness));
    return level * (1 + slopeX * x + slopeY * y) * (1 - falloff * (x * x + y * y)) * (1 - shade);
  };
}

/** Gives `jpeg`, the name of the `desk`, the page's `corners` in order round it, and its `aspect`: width over height. */
export async function deskPhoto(seed, { hasPage = true, longSide = 640 } = {}) {
  const next = seededRandom(2 * seed + Number(hasPage));
  const random = (least = 0, most = 1) => least + (most - least) * next();
  const pick = (list) => list[Math.floor(random(0, list.length))];
  for (let i = 0; i < 8; i++) next();
  const [width, height] = random() < 0.5 ? [longSide, 0.75 * longSide] : [0.75 * longSide, longSide];
  const desk = Object.keys(DESKS)[seed % Object.keys(DESKS).length];
  const surface = DESKS[desk](random);
  const aspect = pick([Math.SQRT1_2, Math.SQRT1_2, 0.773, 0.773, 0.45, 1]);
  const print = printedPage(random);

  let [camera, page, corners] = [];
  const isInView = ([x, y]) => Math.min(x, y, width - x, height - y) > 0.015 * longSide;
  do {
    camera = cameraOf(random, width, height, random(0.85, 2.1));
    const angle = random() < 0.35 ? random(-0.05, 0.05) : random(0, Math.PI);
    const shape = { bow: random(-0.008, 0.008), shadow: random(0, 0.25) };
    page = thing([random(-0.2, 0.2), random(-0.2, 0.2)], angle, [aspect, 1], print, shape);
    corners = page.corners.map(camera.toPhoto);
  } while (!corners.every(isInView));

  const scatter = (kinds, count, nearest, furthest) =>
    Array.from({ length: Math.floor(count) }, () => {
      const [direction, distance] = [random(0, 2 * Math.PI), random(nearest, furthest)];
      const place = [distance * Math.cos(direction), distance * Math.sin(direction)];
      return thing(place, random(0, Math.PI), ...pick(kinds)(random));
    });
  const things = hasPage
    ? [...scatter(LARGE_THINGS, random(0, 3), 0.4, 1.1), page, ...scatter(SMALL_THINGS, random(0, 4), 0.55, 1)]
    : [...scatter(LARGE_THINGS, random(1, 4), 0, 0.7), ...scatter(SMALL_THINGS, random(0, 5), 0, 0.9)];

  const [light, warmth, diagonal] = [lightOf(random), random(-0.08, 0.14), Math.hypot(width, height)];
  const data = new Uint8ClampedArray(3 * width * height);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const { x, y, pixel } = camera.toDesk(column, row);
      let color = surface(x, y);
      for (const each of things) color = each.over(color, x, y, pixel);
      const level = 255 * light((column - width / 2) / diagonal, (row - height / 2) / diagonal);
      for (let i = 0; i < 3; i++) data[at++] = color[i] * level * (1 + warmth * (1 - i));
    }
  }
  const raw = { width, height, channels: 3 };
  const blurred = await sharp(data, { raw }).blur(random(0.5, 1.3)).raw().toBuffer();
  const grain = random(2, 14);
  for (let i = 0; i < data.length; i++) data[i] = blurred[i] + grain * (next() - next());
  const jpeg = await sharp(data, { raw })
    .jpeg({ quality: Math.round(random(60, 90)) })
    .toBuffer();
  return { jpeg, desk, aspect, corners: hasPage ? corners : null };
}

/** How far the worst of four corners is from the page's, whichever comes first. */
export function worstCornerError(found, corners) {
  const errorFrom = (first) =>
    Math.max(...found.map(([x, y], i) => Math.hypot(x - corners[(first + i) % 4][0], y - corners[(first + i) % 4][1])));
  return Math.min(...[0, 1, 2, 3].map(errorFrom));
}
