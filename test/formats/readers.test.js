// The readers that are Kiln's own.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { be16, bmp, bytes, le16, le32, packBits } from '../api/files/builders.js';
import { kiln, opened } from '../api/files/support.js';
import { withEngine } from '../support/engines.js';
import { checkProperty, expectKilnError } from '../support/expectations.js';

const grays = (levels, full = 255) => levels.map((level) => [level, level, level, full]);
const [BLACK, RED, GREEN, BLUE] = [0, 1, 2, 3].map((lit) => [1, 2, 3].map((i) => 255 * (i === lit)).concat(255));

const NETPBM = {
  'text bits, with and without spaces': ['P1\n3 2\n010\n1 1 0', grays([255, 0, 255, 0, 0, 255])],
  'binary bits, in padded rows': [bytes('P4 3 2\n', [0b01011111, 0b11000000]), grays([255, 0, 255, 0, 0, 255])],
  'text grey, scaled from 15': ['P2 3 1 15 0 7 15', grays([0, 119, 255])],
  'comments in every gap': ['P2#a\n2#b\r1 # c 9\n255#d\n1#e\n2#f', grays([1, 2])],
  'a long comment': [`P2\n#${'x'.repeat(9000)}\n1 1 255 9`, grays([9])],
  'text colour of 16 bits': ['P3\r\n1 1\r\n65535\r\n1 256 65535\r\n', [[1, 256, 65535, 65535]]],
  'pixels that look like white space and comments': ['P5 3 1 255\n\n #', grays([10, 32, 35])],
  'a header that ends in CRLF': ['P5\r\n2 1\r\n255\r\nAB', grays([65, 66])],
  'a header that ends in CR, before a pixel of 10': ['P5 2 1 255\r\nA', grays([10, 65])],
  'binary grey of 10 bits': [bytes('P5 2 1 1023\n', be16(1, 1023)), grays([64, 65535], 65535)],
  'binary colour': [bytes('P6 1 1 255\n', [1, 2, 3]), [[1, 2, 3, 255]]],
  'binary colour of 16 bits': [bytes('P6 1 1 65535\n', be16(1, 258, 65534)), [[1, 258, 65534, 65535]]],
  'PAM with alpha': [
    bytes('P7\n# a\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n', [1, 2, 3, 4]),
    [[1, 2, 3, 4]],
  ],
};

const PALETTE = le32(0, 0xff0000, 0xff00, 0xff);
const indexed = (bits) =>
  bmp({
    width: 3,
    height: 2,
    bits,
    extra: PALETTE,
    pixels: bytes(packBits([1, 0, 1], bits, 4), packBits([0, 1, 1], bits, 4)),
  });
const runs = (bits, width, height, pixels) =>
  bmp({ width, height, bits, compression: bits === 8 ? 1 : 2, extra: PALETTE, pixels });
const one = (fields) => bmp({ width: 1, height: 1, ...fields });

const BMP = {
  ...Object.fromEntries(
    [1, 2, 4, 8].map((n) => [`${n}-bit indices`, [indexed(n), [BLACK, RED, RED, RED, BLACK, RED]]]),
  ),
  'an index past the palette': [one({ bits: 8, extra: PALETTE, pixels: [200, 0, 0, 0] }), [BLACK]],
  'the OS/2 header': [
    one({ bits: 1, infoBytes: 12, extra: [0, 0, 0, 3, 2, 1], pixels: [128, 0, 0, 0] }),
    [[1, 2, 3, 255]],
  ],
  '24 bits, bottom up': [one({ height: 2, bits: 24, pixels: le32(0xff0000, 0xff) }), [BLUE, RED]],
  '24 bits, top down': [one({ height: -2, bits: 24, pixels: le32(0xff0000, 0xff) }), [RED, BLUE]],
  '32 bits with an unused byte': [one({ bits: 32, pixels: le32(0x010203) }), [[1, 2, 3, 255]]],
  '5 bits a channel': [one({ bits: 16, pixels: le16(0b11111_10000_00001, 0) }), [[255, 132, 8, 255]]],
  'masks of 5, 6 and 5 bits': [
    one({ bits: 16, compression: 3, extra: le32(0xf800, 0x7e0, 0x1f), pixels: le16(0b00001_100000_11111, 0) }),
    [[8, 130, 255, 255]],
  ],
  'masks with alpha, in version 5': [
    one({
      bits: 32,
      compression: 3,
      infoBytes: 124,
      extra: le32(0xff000000, 0xff0000, 0xff00, 0xff),
      pixels: le32(0xf1020304),
    }),
    [[0xf1, 2, 3, 4]],
  ],
  '8-bit runs and literals': [
    runs(8, 4, 2, [4, 1, 0, 0, 0, 3, 1, 2, 3, 0, 1, 2, 0, 1]),
    [RED, GREEN, BLUE, GREEN, RED, RED, RED, RED],
  ],
  '4-bit runs and literals': [runs(4, 6, 1, [3, 0x12, 0, 3, 0x32, 0x10, 0, 1]), [RED, GREEN, RED, BLUE, GREEN, RED]],
  'a jump, and a run past the row': [runs(8, 2, 2, [0, 2, 1, 1, 9, 3, 0, 1]), [BLACK, BLUE, BLACK, BLACK]],
};

const PAM = 'P7\nWIDTH 1\nHEIGHT 1\nMAXVAL 255\n';

describe.each([
  ['Netpbm', NETPBM],
  ['BMP', BMP],
])('%s', (_, samples) => {
  test.each(Object.entries(samples))('%s', async (_, [file, pixels]) => {
    expect((await opened(bytes(file))).pixels).toEqual(pixels);
  });

  test('any damage gives a picture or a KilnError', () =>
    withEngine({ backend: 'cpu', maxPixels: 2 ** 16 }, (limited) => {
      const file = fc.constantFrom(...Object.values(samples).map(([content]) => bytes(content)));
      const edit = fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 32, 35, 48, 57, 255)));
      const damage = fc.tuple(file, fc.array(edit, { maxLength: 4 }), fc.option(fc.nat(), { freq: 2 }));
      const holds = async ([original, edits, cut]) => {
        const damaged = bytes(original);
        for (const [at, value] of edits) damaged[at % damaged.length] = value;
        const result = await limited.open(damaged.subarray(0, cut === null ? undefined : cut % damaged.length)).then(
          (image) => image.pixels(),
          (error) => error,
        );
        if (result instanceof Error) expect(result.name).toBe('KilnError');
        else expect(result.data.length).toBe(Math.max(4, 4 * result.width * result.height));
      };
      return checkProperty(damage, holds, 3000);
    }));
});

test.each([
  ['P6 0 5 255\n', 'got 0×5'],
  ['P6 -1 5 255\n', 'expected the width, got "-1"'],
  ['P6 2 2', 'expected the largest value, got the end of the file'],
  ['P5 1 1 0\n\0', 'got 0'],
  ['P5 1 1 65536\n\0\0', 'got 65536'],
  ['P5 1 1 15\n\x10', 'values of up to 15, got 16'],
  ['P2 2 1 255 1 2x', 'got "2x"'],
  ['P1 2 1 0 2', 'expected 0 or 1'],
  ['P6 2 1 255\nabcde', 'at least 6 bytes for 2×1 pixels, got 5'],
  [`${PAM}DEPTH 0\nENDHDR\nabcde`, '1 to 4 channels'],
  [`${PAM}DEPTH 1\n`, 'PAM'],
  [one({ bits: 24, width: -1, pixels: [0, 0, 0, 0] }), 'got -1×1'],
  [one({ bits: 8, pixels: [0, 0, 0, 0] }), 'expected a palette'],
  [one({ bits: 16, compression: 3, pixels: [0, 0, 0, 0] }), 'expected masks'],
  [runs(8, 2, 2, [2, 1, 0, 0]), 'expected runs for 2 rows, got 1'],
])('a broken file says what is wrong: %#', (file, reason) =>
  expectKilnError(() => kiln.open(bytes(file)), 'damaged-file', reason),
);

test.each(['DEPTH 5', 'DEPTH 4\nTUPLTYPE CMYK'])('a PAM with %j is unsupported, and not damaged', (lines) =>
  expectKilnError(() => kiln.open(bytes(`${PAM}${lines}\nENDHDR\nabcde`)), 'unsupported-format', 'grey or RGB'),
);

test('a BMP that wraps a JPEG is refused', () =>
  expectKilnError(() => kiln.open(one({ bits: 0, compression: 4, pixels: [0] })), 'unsupported-format', 'method 4'));
