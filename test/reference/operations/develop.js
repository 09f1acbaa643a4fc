import { cornersOf, SPACES } from '../color-spaces.js';
import { generate, luma, mapColors, mapPixels, pixelAt, stored } from '../image.js';
import { withImages } from '../with-images.js';
import { mix } from './arithmetic.js';
import { exposure, invert } from './color.js';
import { resize } from './resize.js';

const unit = (value) => Math.min(1, Math.max(0, value));
const smoothstep = (t) => unit(t) ** 2 * (3 - 2 * unit(t));
const range = (count, first = 0) => Array.from({ length: count }, (_, i) => first + i);
const sum = (list, termOf) => list.reduce((total, it) => total + termOf(it), 0);
const unitLuma = (rgb) => unit(luma(rgb));
const unitDarkest = ([r, g, b]) => unit(Math.min(r, g, b));

function shifted(rgb, shift) {
  const moved = (c) => (c <= 0 || c >= 1 ? c : 1 / (1 + Math.exp(-shift - Math.log(c / (1 - c)))));
  const [least, most] = [Math.min(...rgb), Math.max(...rgb)];
  return rgb.map(
    (c) => moved(least) + (most > least ? ((c - least) / (most - least)) * (moved(most) - moved(least)) : 0),
  );
}

function shrunk(image, width, height) {
  return resize.reference({ ...image, format: 'f32' }, { width, height, fit: 'fill', filter: 'area' });
}

function smallCopy(image) {
  const longer = Math.max(image.width, image.height);
  const scale = Math.min(64, Math.ceil(longer / 4)) / longer;
  return shrunk(image, ...[image.width, image.height].map((side) => 4 * Math.max(1, Math.round(side * scale))));
}

/** Gives the brightness of a pixel's surroundings, from the pixel's own and its place. */
function surroundings(image, brightnessOf) {
  const copy = smallCopy(image);
  const [across, down] = [copy.width / 4, copy.height / 4];
  const sigma = (1.5 / 64) * Math.max(across, down);
  const gaussian = range(9, -4).map((i) => [i, Math.exp((-i * i) / (2 * sigma * sigma))]);
  const total = sum(gaussian, ([, weight]) => weight);
  const blurred = (grid, dx, dy) =>
    generate(grid, (x, y) =>
      [0, 1].map((c) => sum(gaussian, ([i, w]) => w * pixelAt(grid, x + i * dx, y + i * dy)[c]) / total),
    );
  const grids = range(9).map((level) => {
    const means = generate({ width: across, height: down }, (x, y) => {
      const pixels = range(16).map((i) => pixelAt(copy, 4 * x + (i % 4), 4 * y + (i >> 2)));
      const weightOf = (it) => it[3] * Math.exp(-((8 * brightnessOf(it) - level) ** 2) / 2);
      return [sum(pixels, weightOf) / 16, sum(pixels, (it) => weightOf(it) * brightnessOf(it)) / 16];
    });
    return blurred(blurred(means, 1, 0), 0, 1);
  });
  const between = (place, valueAt) => {
    const [first, share] = [Math.floor(place), place - Math.floor(place)];
    return (1 - share) * valueAt(first) + (share && share * valueAt(first + 1));
  };
  return (own, x, y) =>
    own +
    between(8 * own, (level) =>
      between(((y + 0.5) * down) / image.height - 0.5, (row) =>
        between(((x + 0.5) * across) / image.width - 0.5, (column) => {
          const [weight, weighted] = pixelAt(grids[level], column, row);
          return weighted - own * weight;
        }),
      ),
    );
}

export const tone = {
  cases: [
    { highlights: -1, shadows: 0.8, whites: 0.3, blacks: -1 },
    { highlights: 0.7, shadows: -1, whites: -1, blacks: 0.5 },
  ],
  reference(image, { highlights = 0, shadows = 0, whites = 0, blacks = 0 }) {
    const around = surroundings(image, unitLuma);
    const largest = (rgb) => Math.max(...rgb);
    return mapColors(image, (rgb, x, y) => {
      const b = around(unitLuma(rgb), x, y);
      let color = shifted(rgb, 1.5 * (shadows * (1 - b) ** 3 + highlights * b ** 3));
      const [m, e] = [largest(color), largest(color) - 0.85];
      if (highlights < 0 && e > 0) color = color.map((c) => (c * (m + (highlights * e * e) / (e + 0.15))) / m);
      color = color.map((c) => c * (1 + 0.2 * whites * unit(largest(color)) ** 2));
      return color.map((c) => c + 0.12 * blacks * (1 - unit(c)) ** 3 * (blacks < 0 ? unit(c) / (unit(c) + 0.15) : 1));
    });
  },
};

export const clarity = {
  cases: [{ amount: 1 }, { amount: -0.7 }],
  reference(image, { amount }) {
    const around = surroundings(image, unitLuma);
    const strength = amount * (amount > 0 ? 6 : 3.2);
    return mapColors(image, (rgb, x, y) => shifted(rgb, strength * (unitLuma(rgb) - around(unitLuma(rgb), x, y))));
  },
};

function airlightOf(image) {
  const copy = smallCopy(image);
  const tiny = shrunk(copy, Math.ceil(copy.width / 8), Math.ceil(copy.height / 8));
  const pixels = range(tiny.width * tiny.height).map((i) =>
    pixelAt(tiny, i % tiny.width, Math.floor(i / tiny.width)).map(unit),
  );
  const weightOf = (it) => it[3] * Math.exp(24 * unitDarkest(it));
  const total = sum(pixels, weightOf);
  const mean = [0, 1, 2].map((c) => (total > 0 ? sum(pixels, (it) => weightOf(it) * it[c]) / total : 1));
  return mean.map((c) => Math.max(0.5, (c + luma(mean)) / 2));
}

export const dehaze = {
  cases: [{ amount: 1 }, { amount: -0.6 }],
  reference(image, { amount }) {
    const [around, air] = [surroundings(image, unitDarkest), airlightOf(image)];
    return mapColors(image, (rgb, x, y) => {
      const h = unit(around(unitDarkest(rgb), x, y) / Math.min(...air));
      const r = 0.7 * amount * h;
      return rgb.map((c, i) => {
        const d = (unit(c) - air[i]) * (amount > 0 ? r / (1 - r) : 0.3 * amount * (1 + h));
        const room = d < 0 ? unit(c) : 1 - unit(c);
        return c + (d && (d * room) / Math.hypot(d, room));
      });
    });
  },
};

// Oklab by way of XYZ, with the matrices of CSS Color 4.
const XYZ_TO_CONES = [
  [0.819022437996703, 0.3619062600528904, -0.1288737815209879],
  [0.0329836539323885, 0.9292868615863434, 0.0361446663506424],
  [0.0481771893596242, 0.2642395317527308, 0.6335478284694309],
];
const ROOTS_TO_LAB = [
  [0.210454268309314, 0.7936177747023054, -0.0040720430116193],
  [1.9779985324311684, -2.42859224204858, 0.450593709617411],
  [0.0259040424655478, 0.7827717124575296, -0.8086757549230774],
];
const times = (matrix, vector) => matrix.map((row) => sum([0, 1, 2], (i) => row[i] * vector[i]));

/** By Cramer's rule. */
function solved(matrix, vector) {
  const volume = ([a, b, c]) =>
    sum([0, 1, 2], (i) => a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]));
  return [0, 1, 2].map((i) => volume(matrix.map((row, j) => row.with(i, vector[j]))) / volume(matrix));
}

function oklabIn(name) {
  const space = SPACES[name];
  const corners = cornersOf(space);
  const toXyz = [0, 1, 2].map((axis) => corners.map((it) => it[axis]));
  return {
    labOf: (rgb) => times(ROOTS_TO_LAB, times(XYZ_TO_CONES, times(toXyz, space.decode(rgb))).map(Math.cbrt)),
    colorOf(lab) {
      const cones = solved(ROOTS_TO_LAB, lab).map((it) => it ** 3);
      return space.encode(solved(toXyz, solved(XYZ_TO_CONES, cones)));
    },
  };
}

const HUES = Object.entries({
  red: 29,
  orange: 53,
  yellow: 110,
  green: 142,
  aqua: 195,
  blue: 264,
  purple: 294,
  magenta: 328,
});
const radians = (degrees) => (degrees * Math.PI) / 180;
const anticlockwise = (from, to) => (((to - from) % (2 * Math.PI)) + 2 * Math.PI) % (2 * Math.PI);

export const colorMixer = {
  cases: [
    { red: [1, -0.5, 0.3], yellow: [-1, 1, -1], green: [0.4, -1, 0], blue: [-0.5, 0.2, 1], magenta: [0, 0.6, -0.4] },
    { orange: [-0.7, 0.3, 0.5], aqua: [1, -0.2, -0.6], purple: [0.3, -0.8, 0.2] },
  ],
  reference(image, mixer, colorSpace = 'srgb') {
    const { labOf, colorOf } = oklabIn(colorSpace);
    const settings = HUES.map(([name]) => mixer[name] ?? [0, 0, 0]).map(([h, ...rest]) => [
      Math.tan(radians(15 * h)),
      ...rest,
    ]);
    return mapColors(image, (rgb) => {
      const [l, a, b] = labOf(rgb);
      const [chroma, hue] = [Math.hypot(a, b), Math.atan2(b, a)];
      const pasts = HUES.map(([, degrees]) => anticlockwise(radians(degrees), hue));
      const i = pasts.indexOf(Math.min(...pasts));
      const [alpha, beta] = [pasts[i], anticlockwise(hue, radians(HUES[(i + 1) % 8][1]))];
      const share = smoothstep(Math.sin(alpha) / (Math.sin(alpha) + Math.sin(beta)));
      const [tangent, saturation, lightness] = settings[i].map((it, k) => it + share * (settings[(i + 1) % 8][k] - it));
      const [newHue, newChroma] = [hue + 2 * Math.atan(tangent), chroma * (1 + saturation)];
      const gain = 1 + 0.3 * lightness * smoothstep((5 * chroma) / Math.max(l, 0.2));
      return colorOf([l, newChroma * Math.cos(newHue), newChroma * Math.sin(newHue)].map((it) => it * gain));
    });
  },
};

function hashed(word) {
  const first = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return (second ^ (second >>> 16)) >>> 0;
}

export const grain = {
  cases: [
    { amount: 1, size: 20, seed: 7 },
    { amount: 0.5, seed: 2 ** 32 - 1 },
  ],
  reference(image, { amount, size = 0.6, seed = 0 }) {
    const p = (size * Math.max(image.width, image.height)) / 1000;
    const noiseAt = (x, y) => {
      const word = hashed((hashed((hashed(seed) + y) >>> 0) + x) >>> 0);
      return (sum([0, 8, 16, 24], (bit) => (word >>> bit) & 255) - 510) / 147.8;
    };
    return mapColors(image, (rgb, x, y) => {
      const [u, v] = [x, y].map((it) => (it + 0.5) / Math.max(1, p) + 0.5);
      const points = range(4).map((i) => [Math.floor(u) + (i & 1), Math.floor(v) + (i >> 1)]);
      const weightOf = ([i, j]) => (1 - Math.abs(u - i)) * (1 - Math.abs(v - j));
      const n = sum(points, (it) => weightOf(it) * noiseAt(...it)) / Math.hypot(...points.map(weightOf));
      return shifted(rgb, (0.4 * amount * n) / Math.cbrt(1 + (0.75 / p) ** 3));
    });
  },
};

const INNER = { exposure, invert };
const COLORS = { teal: [0, 128 / 255, 128 / 255] };

export const underMask = {
  cases: [
    { steps: [{ op: 'invert' }], linear: [0.2, -0.1, 0.9, 0.8], luma: [0.3, 0.6], softness: 0.25, amount: 0.9 },
    withImages(
      { image: {} },
      {
        steps: [{ op: 'exposure', stops: -1 }],
        radial: [0.4, 0.6, 0.5, 0.7],
        color: 'teal',
        tolerance: 0.3,
        invert: true,
      },
    ),
  ],
  compare: mix.compare,
  reference(image, { steps, linear, radial, feather = 0.5, color, tolerance = 0.1, softness = 0.1, ...others }) {
    const { labOf } = oklabIn('srgb');
    const fading = (excess, width) => 1 - smoothstep(excess / width);
    const { width, height } = image;
    const mask = mapPixels(image, (pixel, column, row) => {
      const [x, y, rgb] = [column + 0.5, row + 0.5, pixel.slice(0, 3)];
      let cover = 1;
      if (linear) {
        const [x0, y0, x1, y1] = linear.map((it, i) => it * (i % 2 ? height : width));
        cover *= fading((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0), (x1 - x0) ** 2 + (y1 - y0) ** 2);
      }
      if (radial) {
        const reach = Math.hypot((x / width - radial[0]) / radial[2], (y / height - radial[1]) / radial[3]);
        cover *= fading(reach - (1 - feather), feather);
      }
      if (others.luma)
        cover *= fading(Math.max(others.luma[0] - unitLuma(rgb), unitLuma(rgb) - others.luma[1]), softness);
      if (color) {
        const [dl, da, db] = labOf(rgb).map((it, i) => it - labOf(COLORS[color])[i]);
        cover *= fading(Math.hypot(dl / 2, 2.5 * da, 2.5 * db) - tolerance, softness);
      }
      if (others.image) cover *= luma(pixelAt(others.image, column, row)) * pixelAt(others.image, column, row)[3];
      return [...Array(3).fill(others.invert ? 1 - cover : cover), 1];
    });
    const edited = steps.reduce((it, { op, ...parameters }) => INNER[op].reference(it, parameters), stored(image));
    return mix.reference(image, { image: edited, mask, amount: others.amount ?? 1 });
  },
};
