import sharp from 'sharp';
import { expect, test } from 'vitest';
import { loadPreset } from '../../src/batch/preset.ts';
import { largestBytesOf, probeFile } from '../../src/batch/probe.ts';
import { flat } from '../support/images.js';
import { kiln } from './support.js';

const image = kiln.fromPixels(flat(300, 200, [9, 9, 9, 255]));
const netpbm = (header, length) => Buffer.concat([Buffer.from(header), Buffer.alloc(length)]);
const floats = sharp(new Float32Array(300 * 200 * 3), { raw: { width: 300, height: 200, channels: 3 } });

test.each([
  ...['png', 'jpeg', 'webp', 'avif', 'tiff', 'gif', 'bmp', 'ppm', 'pgm'].map((it) => [it, () => image.encode(it), 4]),
  ['1-bit PBM', () => netpbm('P4 300 200\n', 38 * 200), 4],
  ['16-bit PGM', () => netpbm('P5 300 200 65535\n', 2 * 300 * 200), 8],
  ['PAM', () => netpbm('P7\nWIDTH 300\nHEIGHT 200\nDEPTH 1\nMAXVAL 1\nENDHDR\n', 300 * 200), 4],
  [
    'float TIFF',
    () => floats.toColourspace('scrgb').tiff({ compression: 'deflate', predictor: 'float' }).toBuffer(),
    16,
  ],
])("the memory for a %s is judged from its header, and not the file's length", async (_, bytesOf, pixelBytes) => {
  const preset = await loadPreset(kiln, 'test', [], {});
  const probe = await probeFile({ name: 'a', bytes: await bytesOf() }, preset);
  expect(largestBytesOf(probe, preset)).toBe(300 * 200 * pixelBytes);
});
