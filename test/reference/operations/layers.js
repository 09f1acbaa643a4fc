import { noise } from '../../support/images.js';
import { BLENDS } from '../blend.js';
import { fromPixels, luma, mapPixels, pixelAt } from '../image.js';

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

export const composite = {
  cases: [
    withImage({ mode: 'soft-light', opacity: 0.8, x: -3, y: -2 }),
    withImage({ mode: 'hue', x: 5 }, { width: 18, height: 7 }),
    withImage({ x: 1, y: 3 }, { format: 'f32' }),
    withImage({ x: 1000, y: -1000 }),
    ...Object.keys(BLENDS).map((mode) => withImage({ mode })),
  ],
  reference: (backdrop, { image, mode = 'normal', opacity = 1, x: left = 0, y: top = 0 }) =>
    mapPixels(backdrop, (below, x, y) => {
      const [r, g, b, a] = pixelAt(image, x - left, y - top, 'transparent');
      return sourceOver([r, g, b, a * opacity], below, BLENDS[mode]);
    }),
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
