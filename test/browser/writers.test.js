// The writers that a page uses where its canvas would change the pixels. They need nothing of a browser.
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { writeLosslessWebp } from '../../src/browser/lossless-webp.ts';
import { writePng } from '../../src/browser/png.ts';
import { isCutOff } from '../../src/formats/cut-off.ts';
import { checkProperty } from '../support/expectations.js';
import { flat, noise, paint } from '../support/images.js';

const KINDS = [
  (width, height) => noise(width, height, { translucent: true }),
  (width, height) => flat(width, height, [255, 0, 0, 200]),
  (width, height) => paint(width, height, (x, y) => [x / width, y / height, (x >> 3) % 2, (x + y) % 37 ? 1 : 0]),
];

test.each([
  ['png', writePng],
  ['webp', writeLosslessWebp],
])('a %s of any size opens exactly in libvips', async (format, write) => {
  async function check([width, height, kind]) {
    const picture = KINDS[kind](width, height);
    const file = sharp(await write(picture, picture.data));
    expect(await file.metadata()).toMatchObject({ format, width, height });
    expect(Buffer.compare(await file.raw().toBuffer(), Buffer.from(picture.data.buffer))).toBe(0);
  }
  const side = fc.integer({ min: 1, max: 70 });
  await checkProperty(fc.tuple(side, side, fc.nat(KINDS.length - 1)), check, 60);
  for (const kind of KINDS.keys()) await check([1100, 600, kind]);
});

test.each(['png', 'jpeg', 'webp'])(
  'a %s is cut off wherever it ends early, but not for bytes after its end',
  async (format) => {
    const { data, ...size } = noise(24, 24);
    const whole = await sharp(data, { raw: { ...size, channels: 4 } })
      .withExif({ IFD0: { Make: 'a' } })
      [format]()
      .toBuffer();
    expect([whole, Buffer.concat([whole, Buffer.alloc(99)])].map((it) => isCutOff(it, format))).toEqual([false, false]);
    const lengths = Array.from({ length: whole.length - 20 }, (_, i) => 16 + i);
    expect(lengths.filter((length) => !isCutOff(whole.subarray(0, length), format))).toEqual([]);
  },
);
