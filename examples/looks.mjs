// A plugin with two operations: kiln apply photo.jpg --plugin looks.mjs --looks.dreamy 12,strength=1.5 -o out.jpg
import { readFileSync } from 'node:fs';
import { customOperation, pixelFunction } from 'kiln-gpu';

const vignette = pixelFunction(readFileSync(new URL('./vignette.wgsl', import.meta.url), 'utf8'), { name: 'vignette' });

export const dreamy = customOperation({
  name: 'looks.dreamy',
  summary: 'Makes the light parts glow, and darkens the corners.',
  parameters: {
    sigma: { kind: 'number', min: 0, max: 100, default: 8, unit: 'px', doc: 'How far the glow spreads.' },
    strength: vignette.parameters.strength,
  },
  bare: 'sigma',
  apply: (image, { sigma, strength }) =>
    image.composite({ image: image.gaussianBlur(sigma), mode: 'screen', opacity: 0.6 }).shade(vignette, { strength }),
});

export const sign = customOperation({
  name: 'looks.sign',
  summary: 'Puts a logo in the bottom right corner, in proportion to the picture.',
  parameters: {
    logo: { kind: 'image', doc: 'Of any size.' },
    share: { kind: 'number', min: 0.01, max: 1, default: 0.2, unit: '%', doc: "Its width, of the picture's." },
  },
  bare: 'logo',
  apply(image, { logo, share }) {
    const small = logo.resize({ width: Math.ceil(share * image.width) });
    return image.composite({ image: small, x: image.width - small.width, y: image.height - small.height });
  },
});

export default [dreamy, sign];
