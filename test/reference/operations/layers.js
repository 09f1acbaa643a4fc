import { noise } from '../../support/images.js';
import { BLENDS } from '../blend.js';
import { fromPixels, generate, luma, mapPixels, pixelAt, stored } from '../image.js';
import { gaussianBlur } from './blur.js';
import { resize } from './resize.js';

/** A case whose `image` is translucent noise, by default of the size and format under test. */
function withImage(parameters, shape = {}) {
  return ({ kiln, ...tested }) => {
    const { width, height, format } = { ...tested, ...shape };
    const pixels = noise(width, height, { format, translucent: true, seed: 99 });
    return {
      parameters: { ...parameters, image: kiln.fromPixels(pixels) },
      forReference: { ...parameters, image: fromPixels(pixels) },
    };
  };
}

function sourceOver(source, backdrop, blend) {
  const [sourceAlpha, backdropAlpha] = [source[3], backdrop[3]];
  if (sourceAlpha === 0) return backdrop;
  const alpha = sourceAlpha + backdropAlpha * (1 - sourceAlpha);
  const color = blend(backdrop.slice(0, 3), source.slice(0, 3)).map((blended, i) => {
    const mixed = (1 - backdropAlpha) * source[i] + backdropAlpha * blended;
    return (sourceAlpha * mixed + (1 - sourceAlpha) * backdropAlpha * backdrop[i]) / alpha;
  });
  return [...color, alpha];
}

function pixelsOf(length, { width, height }) {
  return typeof length === 'number' ? length : (Number(length.slice(0, -1)) * Math.min(width, height)) / 100;
}

/** The colour that a placed layer has over each pixel of the backdrop. */
function placed(backdrop, { image, scale, gravity = 'top-left', margin = 0, x = 0, y = 0, tile, gap = 0 }) {
  const [width, height] = [backdrop.width, backdrop.height].map((side) => Math.max(1, Math.round(side * scale)));
  const layer = scale ? stored(resize.reference(image, { width, height, fit: 'inside' })) : image;
  const [inset, space] = [margin, gap].map((length) => Math.round(pixelsOf(length, backdrop)));
  const alongAxis = (side, start, end, offset) => {
    const spare = backdrop[side] - layer[side];
    const edge = gravity.includes(start) ? inset : gravity.includes(end) ? spare - inset : Math.floor(spare / 2);
    const period = layer[side] + Math.min(space, backdrop[side]);
    return (at) => at - edge - offset - (tile ? period * Math.floor((at - edge - offset) / period) : 0);
  };
  const [columnOf, rowOf] = [alongAxis('width', 'left', 'right', x), alongAxis('height', 'top', 'bottom', y)];
  return (column, row) => pixelAt(layer, columnOf(column), rowOf(row), 'transparent');
}

export const composite = {
  cases: [
    withImage({ mode: 'soft-light', opacity: 0.8, x: -3, y: -2 }),
    withImage({ mode: 'hue', x: 5 }, { width: 18, height: 7 }),
    withImage({ x: 1, y: 3 }, { format: 'f32' }),
    withImage({ x: 1000, y: -1000 }),
    withImage({ gravity: 'bottom-right', margin: '10%', x: -1 }, { width: 9, height: 4 }),
    withImage({ gravity: 'center', tile: true, gap: 2 }, { width: 6, height: 3 }),
    ...Object.keys(BLENDS).map((mode) => withImage({ mode })),
  ],
  reference(backdrop, { mode = 'normal', opacity = 1, ...placement }) {
    const layerAt = placed(backdrop, placement);
    return mapPixels(backdrop, (below, x, y) => {
      const [r, g, b, a] = layerAt(x, y);
      return sourceOver([r, g, b, a * opacity], below, BLENDS[mode]);
    });
  },
};

export const roundCorners = {
  cases: [{ radius: 4.3 }, { radius: '50%' }, { radius: 0 }, { radius: 0.2 }, { radius: 1000 }],
  reference(image, parameters) {
    const { width, height } = image;
    const radius = Math.min(pixelsOf(parameters.radius, image), width / 2, height / 2);
    // The shape is all that lies within `radius` of a smaller rectangle.
    const gapTo = (at, size) => at - Math.min(Math.max(at, radius), size - radius);
    return mapPixels(image, ([r, g, b, a], x, y) => {
      const distance = Math.hypot(gapTo(x + 0.5, width), gapTo(y + 0.5, height));
      return [r, g, b, distance === 0 ? a : a * Math.min(1, Math.max(0, 0.5 + radius - distance))];
    });
  },
};

const SHADOW_COLORS = { black: [0, 0, 0, 1], '#3366ffcc': [0.2, 0.4, 1, 0.8] };

export const dropShadow = {
  cases: [
    { blur: 1, x: 2, y: -5, color: '#3366ffcc', opacity: 0.7 },
    { blur: 0, x: '-20%', y: 1 },
  ],
  compare: () => ({ weighted: true }),
  reference(image, { blur = '2%', x = 0, y = '2%', color = 'black', opacity = 0.5 }) {
    const sigma = pixelsOf(blur, image);
    const [right, down] = [x, y].map((length) => Math.round(pixelsOf(length, image)));
    const reach = Math.ceil(3 * sigma);
    const [left, top] = [Math.min(0, right - reach), Math.min(0, down - reach)];
    const canvas = {
      ...image,
      width: image.width + Math.max(0, right + reach) - left,
      height: image.height + Math.max(0, down + reach) - top,
    };
    const moved = generate(canvas, (column, row) =>
      pixelAt(image, column + left - right, row + top - down, 'transparent'),
    );
    const [r, g, b, a] = SHADOW_COLORS[color];
    return mapPixels(gaussianBlur.reference(moved, { sigma, border: 'transparent' }), (blurred, column, row) => {
      const own = pixelAt(image, column + left, row + top, 'transparent');
      return sourceOver(own, [r, g, b, a * opacity * blurred[3]], BLENDS.normal);
    });
  },
};

export const mask = {
  cases: [withImage({})],
  reference: (masked, { image }) =>
    mapPixels(masked, ([r, g, b, a], x, y) => {
      const cover = pixelAt(image, x, y);
      return [r, g, b, a * luma(cover) * cover[3]];
    }),
};

const BACKGROUNDS = { '#204080': [32, 64, 128, 255], '#ff000066': [255, 0, 0, 102], white: [255, 255, 255, 255] };

export const flatten = {
  cases: [{ background: '#204080' }, { background: '#ff000066' }, {}],
  reference(image, { background = 'white' }) {
    const below = BACKGROUNDS[background].map((level) => level / 255);
    return mapPixels(image, (color) => sourceOver(color, below, BLENDS.normal));
  },
};

/** How far a colour reaches along a hue, in the wedge of 60° to either side of it, by angles about the grey axis. */
function excessOf(rgb, hue) {
  const polar = ([r, g, b]) => {
    const [x, y] = [r - (g + b) / 2, (Math.sqrt(3) / 2) * (g - b)];
    return [Math.hypot(x, y), Math.atan2(y, x)];
  };
  const [[radius, angle], [hueRadius, hueAngle]] = [polar(rgb), polar(hue)];
  const turn = angle - hueAngle;
  return Math.max(0, (radius / hueRadius) * (Math.cos(turn) - Math.abs(Math.sin(turn)) * Math.tan(Math.PI / 6)));
}

const KEYS = { lime: [0, 1, 0], '#2050c0': [0x20 / 255, 0x50 / 255, 0xc0 / 255] };

export const chromaKey = {
  cases: [{}, { color: '#2050c0', tolerance: 0.2, softness: 0.7, spill: 0.5 }],
  reference(image, { color = 'lime', tolerance = 0.6, softness = 0.2, spill = 1 }) {
    const key = KEYS[color];
    const hue = key.map((it) => (it - Math.min(...key)) / (Math.max(...key) - Math.min(...key)));
    const pure = hue.map(Math.round);
    const strength = (rgb) => excessOf(rgb, hue) / Math.max(...rgb, 0.25);
    return mapPixels(image, ([r, g, b, a]) => {
      const t = Math.min(1, Math.max(0, (1 - strength([r, g, b]) / strength(key) - tolerance) / softness));
      return [...[r, g, b].map((it, i) => it - spill * excessOf([r, g, b], pure) * pure[i]), a * t * t * (3 - 2 * t)];
    });
  },
};
