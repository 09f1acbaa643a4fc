import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { FILE_FORMATS } from '../../../src/formats/file-formats.ts';
import { runKiln, temporaryFolder } from '../../support/cli.js';
import { expectKilnError } from '../../support/expectations.js';
import { flat, noise } from '../../support/images.js';
import { be16, be32, bytes, exif, exifWithThumbnail, png, tiff, withSegments } from './builders.js';
import { avifFixture, kiln, opened, sharpOf, withWarnings } from './support.js';

const TAGGED = ['jpeg', 'png', 'webp', 'avif', 'tiff'];
const record = (number, text) => bytes([0x1c, 2, number], be16(text.length), text);
const IPTC = bytes(record(90, 'iptc-city'), record(116, 'iptc-rights'));
const XMP = `<x:xmpmeta><rdf:Description g:GPSLatitude='xmp-latitude' xmp:Label="a > b" dji:AbsoluteAltitude="xmp-altitude">
  <e:LocationShown><rdf:Bag><rdf:li e:Name="xmp-place"/></rdf:Bag></e:LocationShown><photoshop:City>xmp-city</photoshop:City>
  <dc:rights>xmp-rights</dc:rights><xmp:Thumbnails>xmp-thumbnail</xmp:Thumbnails></rdf:Description></x:xmpmeta>`;
const EXIF = exif({
  ...{
    271: 'Maker  ',
    272: 'Model 3',
    282: { fraction: [204, 1] },
    283: { fraction: [98, 1] },
    296: 2,
    33432: 'exif-rights',
  },
  34665: { tags: { 36867: '2024:05:01 09:30:00', 36881: '+02:00', 37500: bytes('exif-note') } },
  34853: { tags: { 18: 'exif-datum' } },
});
const PHOTO = withSegments(
  await sharpOf(noise(24, 16)).jpeg().toBuffer(),
  [0xe1, 'Exif\0\0', EXIF],
  [0xe1, 'http://ns.adobe.com/xap/1.0/\0', XMP],
  [0xed, 'Photoshop 3.0\x008BIM\x04\x04\0\0', be32(IPTC.length), IPTC],
);
const photo = await kiln.open(PHOTO);
const marksIn = (file) =>
  bytes(file)
    .toString('latin1')
    .match(/(exif|xmp|iptc|new)-[a-z]+/g)
    ?.sort() ?? [];

describe('keepMetadata: true', async () => {
  const xmp = '<x:xmpmeta xmlns:x="adobe:ns:meta/"><a tiff:Orientation="6">Lake</a></x:xmpmeta>';
  const photo = await sharpOf(flat(24, 16, [180, 120, 90, 255]))
    .withMetadata({ orientation: 6, density: 300, icc: 'p3' })
    .withExifMerge({ IFD0: { Copyright: 'The owner' }, IFD3: { GPSMapDatum: 'WGS-84' } })
    .withXmp(xmp)
    .jpeg()
    .toBuffer();
  const edited = (await kiln.open(photo))
    .saturate(1)
    .apply([{ op: 'boxBlur', radius: 1 }])
    .keep();

  test.each(['jpeg', 'png', 'webp', 'avif', 'tiff'])('%s has none unless asked', async (format) => {
    const { exif, xmp, icc, orientation = 1 } = await sharp(await edited.encode(format)).metadata();
    expect([exif, xmp, icc, orientation]).toEqual([undefined, undefined, undefined, 1]);
  });

  test.each(['jpeg', 'png', 'webp', 'avif', 'tiff'])('%s keeps it, upright and with no profile', async (format) => {
    const file = await edited.encode(format, { keepMetadata: true });
    const { exif, xmp: keptXmp, icc, orientation = 1, width, density } = await sharp(file).metadata();
    expect([icc, orientation, width, String(keptXmp)]).toEqual([undefined, 1, 16, xmp.replace('6', '1')]);
    if (format !== 'tiff') expect(exif.toString('latin1')).toMatch(/The owner.*WGS-84/s);
    if (format !== 'webp' && format !== 'avif') expect(density).toBe(300);
    expect(await opened(file)).toEqual(await opened(await edited.encode(format)));
  });

  test.each([0, 2, 4, 6].flatMap((type) => [8, 16].map((depth) => [type, depth])))(
    'keeping it changes no value of colour type %i at %i bits, and drops the thumbnail',
    async (colorType, depth) => {
      const pixel = (first) => [first, 201, 77, 130].slice(0, { 0: 1, 2: 3, 4: 2, 6: 4 }[colorType]);
      const chunks = { eXIf: exifWithThumbnail(8, 'an old thumbnail') };
      const source = png([[pixel(1), pixel(2 ** depth - 2)]], { colorType, depth, chunks });
      const file = await (await kiln.open(source)).encode('png', { keepMetadata: true });
      expect(await opened(file)).toEqual(await opened(source));
      expect((await sharp(file).metadata()).exif.includes('an old thumbnail')).toBe(false);
    },
  );

  test('broken EXIF, or none, does not stop a save', async () => {
    for (const chunks of [{}, { eXIf: 'II' }, { eXIf: bytes('MM\0*', [255, 255, 255, 255]) }]) {
      const image = await kiln.open(png([[[7]]], { colorType: 0, depth: 8, chunks }));
      expect((await opened(await image.encode('png', { keepMetadata: true }))).pixels).toEqual([[7, 7, 7, 255]]);
    }
  });

  test('the command keeps it with --keep-metadata', async () => {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'in.jpg'), photo);
    runKiln(['apply', 'in.jpg', '--backend', 'cpu', '--invert', '--keep-metadata', '-o', 'out.jpg'], { cwd });
    expect(readFileSync(join(cwd, 'out.jpg')).includes('The owner')).toBe(true);
  });
});

describe('by kind', () => {
  test.each([
    [['exif', 'xmp'], 'exif-rights xmp-rights'],
    [['location'], 'exif-datum'],
    [['exif', 'location'], 'exif-datum exif-note exif-rights'],
    [['xmp', 'location'], 'exif-datum xmp-altitude xmp-city xmp-latitude xmp-place xmp-rights'],
    [['density'], ''],
  ])('%j keeps %s', async (keepMetadata, marks) => {
    for (const format of TAGGED) {
      const file = await photo.encode(format, { keepMetadata });
      expect(marksIn(file).join(' '), format).toBe(marks);
      // What was kept can be read, and kept again.
      expect(marksIn(await (await kiln.open(file)).encode('jpeg', { keepMetadata: true })).join(' '), format).toBe(
        marks,
      );
    }
  });

  test('the rest of an XMP packet stays as it is', async () => {
    const { xmp } = await sharp(await photo.encode('jpeg', { keepMetadata: ['xmp'] })).metadata();
    expect(String(xmp).replace(/\n */g, '')).toBe(
      '<x:xmpmeta><rdf:Description xmp:Label="a > b"><dc:rights>xmp-rights</dc:rights></rdf:Description></x:xmpmeta>',
    );
  });

  test.each(['jpeg', 'tiff'])('%s keeps IPTC only by name, and its place only with the location', async (format) => {
    const file = await photo.encode(format, { keepMetadata: ['iptc'] });
    expect(marksIn((await sharp(file).metadata()).iptc)).toEqual(['iptc-rights']);
    expect(marksIn(await photo.encode(format, { keepMetadata: ['iptc', 'location'] }))).toContain('iptc-city');
    expect(marksIn(await photo.encode(format, { keepMetadata: true }))).not.toContain('iptc-rights');
  });

  test("a maker's note stays at its offset, since it may point into itself", async () => {
    const { exif: block } = await sharp(await photo.encode('jpeg', { keepMetadata: true })).metadata();
    expect(block.indexOf('exif-note') - block.indexOf('II*')).toBe(EXIF.indexOf('exif-note'));
  });

  test('XMP that a JPEG cannot hold is left out, with a warning', async () => {
    const source = png([[[7]]], {
      colorType: 0,
      depth: 8,
      chunks: { tEXt: `XML:com.adobe.xmp\0<a>${'x'.repeat(70_000)}</a>` },
    });
    const { result, warnings } = await withWarnings(async (own) =>
      (await own.open(source)).encode('jpeg', { keepMetadata: true }),
    );
    expect([(await sharp(result).metadata()).xmp, warnings]).toEqual([
      undefined,
      [expect.stringMatching('XMP is left out')],
    ]);
  });
});

test.each(TAGGED)('a copyright and an artist are written to %s as text, in place of the old ones', async (format) => {
  const file = await photo.encode(format, {
    keepMetadata: ['exif', 'xmp'],
    copyright: '© new-rights (<b>)',
    artist: 'new-artist',
  });
  expect(marksIn(file)).toEqual(['new-artist', 'new-rights']);
  const block = format === 'tiff' ? file : (await sharp(file).metadata()).exif;
  expect(block.includes('© new-rights (<b>)\0')).toBe(true);
});

describe('density', () => {
  test.each([...TAGGED, 'bmp'])('%s claims none unless asked, and keeps both of its sides', async (format) => {
    const densityOf = async (options) => (await kiln.readInfo(await photo.encode(format, options))).density;
    expect(await densityOf({ progressive: /png|jpeg/.test(format) })).toBeUndefined();
    expect(await densityOf({ keepMetadata: ['density'] })).toEqual({ x: 204, y: 98 });
    expect(await densityOf({ keepMetadata: ['density'], density: 300 })).toEqual({ x: 300, y: 300 });
  });

  test('is in the places where other programs look', async () => {
    const density = { x: 204, y: 98 };
    expect((await photo.encode('png', { density })).includes(bytes('pHYs', be32(8031, 3858), [1]))).toBe(true);
    expect((await photo.encode('jpeg', { density })).includes(bytes('JFIF\0', [1, 2, 1], be16(204, 98)))).toBe(true);
    expect((await sharp(await photo.encode('tiff', { density: 300 })).metadata()).density).toBe(300);
  });

  test('turns with the picture', async () => {
    const tags = { 274: 6, 282: { fraction: [80, 1] }, 283: { fraction: [40, 1] }, 296: 3 };
    expect(await kiln.readInfo(tiff(2, 1, Uint8Array.of(1, 2), { photometric: 1, tags }))).toMatchObject({
      width: 1,
      height: 2,
      density: { x: 101.6, y: 203.2 },
    });
  });
});

describe('readInfo', () => {
  test.each(TAGGED)('gives the date and the camera of a %s', async (format) => {
    expect(await kiln.readInfo(await photo.encode(format, { keepMetadata: true }))).toEqual({
      ...{ format, width: 24, height: 16, frameCount: 1, colorSpace: 'srgb', density: { x: 204, y: 98 } },
      ...{ takenAt: '2024-05-01T09:30:00+02:00', camera: { make: 'Maker', model: 'Model 3' } },
    });
  });

  test.each(FILE_FORMATS)('gives no more than the size of a bare %s', async (format) => {
    for (const translucent of [false, true]) {
      const file = await kiln
        .fromPixels(noise(37, 5, { translucent }))
        .encode(format, { lossless: format !== 'jpeg' && format !== 'gif' && translucent });
      expect(await kiln.readInfo(file)).toEqual({ format, width: 37, height: 5, frameCount: 1, colorSpace: 'srgb' });
    }
  });

  test.each(['jpeg', 'png', 'webp', 'avif'])('gives the upright size of a %s', async (format) => {
    const file = await sharpOf(flat(8, 4, [9, 9, 9, 255]))
      .withMetadata({ orientation: 8 })
      [format]()
      .toBuffer();
    for (const found of [await kiln.readInfo(file), await kiln.open(file)])
      expect(found).toMatchObject({ width: 4, height: 8 });
  });

  test('counts frames, decodes nothing, and holds no size to a limit', async () => {
    const frames = kiln.fromFrames([1, 2, 3].map((seed) => kiln.fromPixels(noise(2, 2, { seed }))));
    const files = [
      avifFixture('three-frames'),
      ...(await Promise.all(['gif', 'webp', 'tiff'].map((it) => frames.encode(it)))),
    ];
    for (const file of files) expect((await kiln.readInfo(file)).frameCount).toBe(3);
    expect((await kiln.readInfo(png([[[1]]], { colorType: 0, depth: 8, size: [99_999, 99_999] }))).width).toBe(99_999);
  });

  test('leaves out a date that was never set, and names what is no image', async () => {
    const chunks = { eXIf: exif({ 306: '0000:00:00 00:00:00' }) };
    expect(await kiln.readInfo(png([[[1]]], { colorType: 0, depth: 8, chunks }))).not.toHaveProperty('takenAt');
    await expectKilnError(() => kiln.readInfo(bytes('hello')), 'unsupported-format', 'is not an image');
    await expectKilnError(() => kiln.readInfo(PHOTO.subarray(0, 30)), 'damaged-file', 'gives no size');
  });
});

test("XMP loses the other names for a place and the old size, and a new artist replaces Windows's", async () => {
  const names = ['dm:shotLocation', 'dc:coverage', 'dwc:verbatimCoordinates', 'dwc:locality', 'exif:PixelXDimension'];
  const packet = `<a ${names.map((name) => `${name}="xmp-gone"`).join(' ')} xmp:Label="xmp-label"/>`;
  const file = withSegments(
    await sharpOf(noise(8, 8)).jpeg().toBuffer(),
    [0xe1, 'Exif\0\0', exif({ 40093: bytes('exif-author') })],
    [0xe1, 'http://ns.adobe.com/xap/1.0/\0', packet],
  );
  const saved = await (await kiln.open(file)).encode('jpeg', { keepMetadata: ['exif', 'xmp'], artist: 'new-artist' });
  expect(marksIn(saved)).toEqual(['new-artist', 'xmp-label']);
});

test('a BMP keeps the density for keepMetadata: true, with no warning', async () => {
  const { result, warnings } = await withWarnings(async (own) =>
    (await own.open(PHOTO)).encode('bmp', { keepMetadata: true }),
  );
  expect([(await kiln.readInfo(result)).density, warnings]).toEqual([{ x: 204, y: 98 }, []]);
});
