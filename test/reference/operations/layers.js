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
