import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { bestTable } from '../../../src/formats/jpeg/huffman.ts';
import { engineFor } from '../../support/engines.js';
import { checkProperty } from '../../support/expectations.js';
import { anyPicture, LARGE_PICTURES, pictureOf } from '../../support/pictures.js';

const kiln = await engineFor('cpu');
const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);

async function expectExactPng(source) {
  const { width, height, channels, data } = source;
  const file = Buffer.from(await kiln.fromPixels(source).encode('png'));
  // zlib checks the stream's own sum, which libvips does not.
  const chunks = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT')
      chunks.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  }
  expect(inflateSync(Buffer.concat(chunks)).length % height).toBe(0);
  const isDeep = data instanceof Uint16Array;
  const read = await sharp(file)
    .toColourspace(isDeep ? 'rgb16' : 'srgb')
    .ensureAlpha()
    .raw({ depth: isDeep ? 'ushort' : 'uchar' })
    .toBuffer();
  const expected = new data.constructor(4 * width * height).map((_, i) => {
    const [pixel, channel] = [(i >> 2) * channels, i % 4];
    if (channel === 3) return channels % 2 ? 2 ** (8 * data.BYTES_PER_ELEMENT) - 1 : data[pixel + channels - 1];
    return data[pixel + (channels < 3 ? 0 : channel)];
  });
  expect(read.equals(bytesOf(expected))).toBe(true);
}

describe('PNG', () => {
  test('is exact at any size, depth and number of channels', () => checkProperty(anyPicture(), expectExactPng, 150));

  test.each(LARGE_PICTURES)('is exact in strips: %j', (shape) => expectExactPng(pictureOf(shape)));

  test.each(['ramp', 'tiles', 'grain'])(
    'of %s is no more than a tenth larger than the better of sharp’s two ways',
    async (kind) => {
      const source = pictureOf({ kind, width: 1200, height: 900, channels: 3 });
      const theirs = await Promise.all(
        [true, false].map((adaptiveFiltering) =>
          sharp(source.data, { raw: source }).png({ adaptiveFiltering }).toBuffer(),
        ),
      );
      const ours = await kiln.fromPixels(source).encode('png');
      expect(ours.length).toBeLessThan(1.1 * Math.min(...theirs.map(({ length }) => length)));
    },
  );
});

describe('JPEG', () => {
  /** Gives the file's length over that of libjpeg's, whose pixels it must have. */
  async function sizeBesideLibjpeg(source, quality) {
    const ours = await kiln.fromPixels(source).encode('jpeg', { quality });
    const space = source.channels === 1 ? 'b-w' : 'srgb';
    const theirs = await sharp(source.data, { raw: source })
      .toColourspace(space)
      .jpeg({ chromaSubsampling: quality >= 90 ? '4:4:4' : '4:2:0', quality })
      .toBuffer();
    const [read, expected] = await Promise.all([ours, theirs].map((file) => sharp(file).raw().toBuffer()));
    expect(read.equals(expected)).toBe(true);
    return ours.length / theirs.length;
  }

  test("has libjpeg's pixels at any small size", () =>
    checkProperty(anyPicture({ channels: [1, 3], depths: [8] }), (source) => sizeBesideLibjpeg(source).then(Boolean)));

  test.each([
    [{ kind: 'grain', width: 1501, height: 1003, channels: 3 }, 80],
    [{ kind: 'noise', width: 1501, height: 1003, channels: 3 }, 100],
    [{ kind: 'ramp', width: 2500, height: 2100, channels: 3 }, 80],
    [{ kind: 'tiles', width: 1501, height: 1003, channels: 1 }, 1],
    [{ kind: 'grain', width: 65_500, height: 33, channels: 1 }, 80],
    [{ kind: 'grain', width: 17, height: 65_500, channels: 3 }, 50],
  ])("in strips has libjpeg's pixels, and at most 6% more bytes: %j at %i", async (shape, quality) => {
    expect(await sizeBesideLibjpeg(pictureOf(shape), quality)).toBeLessThan(1.06);
  });

  test('a fitted table has no code past 16 bits or of all ones, and gives no rarer symbol a shorter one', () =>
    checkProperty(fc.array(fc.nat(40), { minLength: 1, maxLength: 256 }), async (powers) => {
      const counts = powers.map((power) => 2 ** power);
      const table = bestTable(counts);
      expect(table).toHaveLength(counts.length);
      expect(table.at(-1).length).toBeLessThanOrEqual(16);
      expect(table.reduce((total, { length }) => total + 2 ** -length, 0)).toBeLessThan(1);
      expect(
        table.filter((a) => table.some((b) => a.length < b.length && counts[a.symbol] < counts[b.symbol])),
      ).toEqual([]);
    }));
});
