// Sources for encoders, in every depth and number of channels.

import fc from 'fast-check';
import { seededRandom } from './images.js';

/** Each suits another way of compressing. They give a value in 0..1. */
const KINDS = {
  noise: (_x, _y, _channel, random) => random(),
  ramp: (x, y, channel) => ((x * (channel + 1) + 2 * y) / 5000) % 1,
  grain: (x, y, channel, random) => 0.5 + 0.4 * Math.sin(x / 50 + channel) * Math.cos(y / 70) + 0.03 * random(),
  tiles: (x, y, channel) => Math.abs(Math.sin(((x % 11) * 7 + (y % 13) ** 2 + ((x / 90) | 0)) ** 2 + channel)) ** 8,
};

export function pictureOf({ kind, width, height, channels, depth = 8 }) {
  const data = new (depth === 8 ? Uint8Array : Uint16Array)(width * height * channels);
  const random = seededRandom(width);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let channel = 0; channel < channels; channel++)
        data[at++] = KINDS[kind](x, y, channel, random) * (2 ** depth - 1);
    }
  }
  return { width, height, channels, data };
}

export function anyPicture({ channels = [1, 2, 3, 4], depths = [8, 16] } = {}) {
  const side = fc.integer({ min: 1, max: 70 });
  const [kind, depth] = [fc.constantFrom(...Object.keys(KINDS)), fc.constantFrom(...depths)];
  return fc.record({ kind, width: side, height: side, channels: fc.constantFrom(...channels), depth }).map(pictureOf);
}

/** Each is written in several strips. */
export const LARGE_PICTURES = [
  { kind: 'grain', width: 1301, height: 907, channels: 3 },
  { kind: 'tiles', width: 701, height: 900, channels: 4, depth: 16 },
  { kind: 'ramp', width: 1301, height: 1100, channels: 2 },
  { kind: 'noise', width: 20_000, height: 70, channels: 1, depth: 16 },
];
