import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { checkProperty, expectKilnError } from '../../support/expectations.js';
import { flat, noise } from '../../support/images.js';
import { be16, be32, bytes, chunk, exif, le32, png, profile, tiff, tiffOfPages, withSegments } from './builders.js';
import { avifFixture, expectNear, firstPixel, kiln, opened, sharpOf, withWarnings } from './support.js';

const SOURCE = noise(64, 48);
const BASELINE = await sharpOf(SOURCE).jpeg().toBuffer();
const PROGRESSIVE = await sharpOf(SOURCE).jpeg({ progressive: true }).toBuffer();
/** Kiln's own large files have restart markers. */
const RESTARTING = Buffer.from(await kiln.fromPixels(noise(1024, 1600)).encode('jpeg', { quality: 5 }));
const END = [0xff, 0xd9];

const markerAt = (file, marker, from) => file.indexOf(bytes([0xff, marker]), from);
const inserted = (file, at, ...parts) => bytes(file.subarray(0, at), ...parts, file.subarray(at));
const patched = (file, at, values) => bytes(file.subarray(0, at), values, file.subarray(at + values.length));
const openedQuietly = (file, options) => withWarnings(async (own) => (await own.open(file, options)).pixels());
const pixelsOf = async (file) => (await kiln.open(file)).pixels();

describe('JPEG', () => {
  test.each(
    Object.entries({
      'stray bytes between segments': inserted(BASELINE, markerAt(BASELINE, 0xc0), [0, 7, 0]),
      "zeros for a sequential scan's range": patched(BASELINE, markerAt(BASELINE, 0xda) + 11, [0, 0, 0]),
      'an unknown JFIF version': withSegments(BASELINE, [0xe0, 'JFIF\0', [2, 1, 0], be16(1, 1, 0)]),
      "an unknown code for Adobe's transform": withSegments(BASELINE, [0xee, 'Adobe', be16(100, 0, 0), [9]]),
      'spare bytes before its end marker': inserted(BASELINE, BASELINE.length - 2, Buffer.alloc(40)),
      'no end marker': BASELINE.subarray(0, -2),
      'bytes after its end': bytes(BASELINE, 'a motion photo'),
    }),
  )('one with %s opens as the regular one does, with no warning', async (_, file) => {
    expect(await openedQuietly(file)).toEqual({ result: await pixelsOf(BASELINE), warnings: [] });
  });

  test.each([
    ['progressive', PROGRESSIVE, markerAt(PROGRESSIVE, 0xc4, markerAt(PROGRESSIVE, 0xda))],
    ['restarting', RESTARTING, markerAt(RESTARTING, 0xd0, markerAt(RESTARTING, 0xda))],
  ])('a %s one with spare bytes after some data has all its pixels', async (_, file, at) => {
    const odd = inserted(file, at, Buffer.alloc(40));
    const { result, warnings } = await openedQuietly(odd);
    expect(Buffer.compare(bytes(result.data), bytes((await pixelsOf(file)).data))).toBe(0);
    expect(warnings).toEqual([expect.stringMatching('has every pixel')]);
    // Those bytes draw the only warning that libjpeg reports.
    await expectKilnError(() => kiln.open(bytes(odd.subarray(0, -150), END)), 'damaged-file');
  });

  test('missing data is damage wherever it stops, with an end marker or without', () =>
    checkProperty(
      fc.tuple(fc.integer({ min: markerAt(BASELINE, 0xda) + 14, max: BASELINE.length - 4 }), fc.boolean()),
      ([length, ends]) => {
        const odd = inserted(BASELINE, 2, [0xff, 0xfe, 0, 2, 0]).subarray(0, length + 5);
        return expectKilnError(() => kiln.open(bytes(odd, ends ? END : [])), 'damaged-file');
      },
      40,
    ));

  test('so are missing intervals, and missing scans', async () => {
    const [first, second] = [0xd0, 0xd1].map((marker) => markerAt(RESTARTING, marker, markerAt(RESTARTING, 0xda)));
    const lacking = [
      bytes(RESTARTING.subarray(0, second), END),
      bytes(RESTARTING.subarray(0, first), RESTARTING.subarray(second)),
      bytes(RESTARTING.subarray(0, first - 99), RESTARTING.subarray(first)),
      PROGRESSIVE.subarray(0, markerAt(PROGRESSIVE, 0xc4, markerAt(PROGRESSIVE, 0xda))),
    ];
    for (const file of lacking) await expectKilnError(() => kiln.open(file), 'damaged-file');
  });

  test('stray bytes do not hide a size that the file cannot hold', () => {
    const frame = markerAt(BASELINE, 0xc0);
    const file = inserted(patched(BASELINE, frame + 5, be16(16000, 16000)), frame, [0]);
    return expectKilnError(() => kiln.open(file), 'damaged-file', 'for 16000×16000 pixels');
  });

  test.each([
    ['an HDR gain map', 0, [0xe1, 'http://ns.adobe.com/xap/1.0/\0<a hdrgm:Version="1.0"/>']],
    ['an HDR gain map', 0, [0xe2, 'urn:iso:std:iso:ts:21496:-1\0']],
    ['more views of its scene', 0x020002, [0xfe, 'the right eye']],
    ['another picture', 0, [0xfe, 'of no stated kind']],
    [undefined, 0x010001, [0xfe, 'a preview']],
  ])('a second picture that is %s', async (extra, type, segment) => {
    const first = (offset) =>
      withSegments(BASELINE, [0xe2, 'MPF\0', exif({ 45058: le32(0, 0, 0, 0, type, 0, offset, 0) })]);
    const { warnings } = await openedQuietly(bytes(first(first(0).length - 10), withSegments(BASELINE, segment)));
    expect(warnings).toEqual(extra ? [`the data also holds ${extra}, which is left out`] : []);
  });
});

describe('TIFF', () => {
  const rgba = Uint8Array.of(200, 100, 50, 128);

  test.each([
    ['plain', rgba, {}],
    ['PackBits', Uint8Array.of(3, ...rgba), { 259: 32773, 277: 4 }],
  ])('%s, with undeclared alpha, padded text and an unknown tag', async (_, values, tags) => {
    const file = tiff(1, 1, values, { photometric: 2, tags: { ...tags, 272: 'a\0b\0\0', 51234: 7 } });
    const { result, warnings } = await openedQuietly(file);
    expect([[...result.data], warnings]).toEqual([[...rgba], []]);
  });

  test.each(['none', 'lzw', 'deflate', 'packbits', 'jpeg'])('damage to data in %s is refused', async (compression) => {
    const file = await sharpOf(noise(200, 200)).removeAlpha().tiff({ compression }).toBuffer();
    const counts = file.lastIndexOf(bytes([0x17, 1, 4, 0], le32(1)));
    const damaged =
      compression === 'none'
        ? patched(file, counts - 40, le32(file.length - 999))
        : Buffer.from(file).fill(0xfe, 3000, 3400).fill(0, 3400, 9000);
    await expectKilnError(() => kiln.open(damaged), 'damaged-file', /^(?!.*failOn)/);
  });

  test.each([
    ['Lab of 8 bits', Uint8Array.of(128, 0, 0, 230), 8],
    ['Lab of 16 bits', Uint16Array.of(32896, 0, 0, 230 * 257), 8],
    ['CMYK of 8 bits', Uint8Array.of(0, 0, 0, 136, 230), 5],
    ['CMYK of 16 bits', Uint16Array.of(0, 0, 0, 136 * 257, 230 * 257), 5],
  ])('%s keeps its alpha', async (_, values, photometric) => {
    expectNear(
      await firstPixel(await kiln.open(tiff(1, 1, values, { photometric, tags: { 338: 2 } }))),
      [119, 119, 119, 230],
    );
  });

  test.each(['srgb', 'keep'])('deep CMYK with a profile keeps its alpha in %s', async (colorSpace) => {
    const { icc } = await sharp(
      await sharpOf(SOURCE).withIccProfile('cmyk').toColourspace('cmyk').jpeg().toBuffer(),
    ).metadata();
    const file = tiff(1, 1, Uint16Array.of(0, 0, 0, 0, 100 * 257), { photometric: 5, tags: { 338: 2, 34675: icc } });
    const image = await kiln.open(file, { colorSpace });
    expect(image.colorSpace).toBe(colorSpace === 'keep' ? 'display-p3' : 'srgb');
    expectNear(await firstPixel(image), [255, 255, 255, 100], 3);
  });

  test('black of any inks is black, where there is no profile', async () => {
    const inks = Uint8Array.of(0, 0, 0, 255, 255, 255, 255, 0, 255, 255, 255, 255);
    expect((await opened(tiff(3, 1, inks, { photometric: 5 }))).pixels).toEqual(Array(3).fill([0, 0, 0, 255]));
  });

  test('a grey of floats keeps its alpha', async () => {
    const file = tiff(1, 1, Float32Array.of(1.5, 0.25), { photometric: 1, sampleFormat: 3, tags: { 338: 2 } });
    expect([...(await pixelsOf(file)).data]).toEqual([1.5, 1.5, 1.5, 0.25]);
  });

  test('YCbCr is converted', async () => {
    const file = tiff(1, 1, Uint8Array.of(124, 86, 182), { photometric: 6, tags: { 530: { shorts: [1, 1] } } });
    expectNear(await firstPixel(await kiln.open(file)), [200, 100, 50]);
  });

  test.each(
    [8, 16].flatMap((bits) => [
      [bits, 'is damaged', Buffer.alloc(200)],
      [bits, 'is damaged', profile('RGB', { replaced: {} })],
      [bits, 'for grey ones', profile('GRAY')],
    ]),
  )('at %i bits, a profile that %s is ignored', async (bits, fault, icc) => {
    const values = bits === 8 ? Uint8Array.of(200, 100, 50) : Uint16Array.of(200, 100, 50).map((it) => 257 * it);
    const file = tiff(1, 1, values, { photometric: 2, tags: { 34675: icc } });
    expect(await withWarnings(async (own) => firstPixel(await own.open(file)))).toEqual({
      result: [200, 100, 50, 255],
      warnings: [expect.stringMatching(`${fault}, so it is taken as sRGB`)],
    });
  });
});

test.each([8, 10])('a grey AVIF of %i bits in the limited range reaches black and white', async (bits) => {
  const { data } = await (await kiln.open(avifFixture(`limited-gray-${bits}`))).pixels({ format: 'u8' });
  expect([0, 64, 128].map((pixel) => data[4 * pixel])).toEqual([0, 128, 255]);
});

test("an AVIF's premultiplied colours are divided by their alpha", async () => {
  expect(await firstPixel(await kiln.open(avifFixture('premultiplied')))).toEqual([200, 100, 50, 102]);
});

test('a PNG whose only frame follows its still says that it is left out', async () => {
  const file = png([[[1, 2, 3]]], { colorType: 2, depth: 8, chunks: { acTL: be32(1, 0) } });
  const frame = chunk('fcTL', bytes(be32(0, 1, 1, 0, 0), be16(1, 10, 0)));
  expect((await openedQuietly(inserted(file, file.length - 12, frame))).warnings).toEqual([
    'the data also holds an animation of one frame, which is left out',
  ]);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])("a WebP's frames are upright at orientation %i", async (orientation) => {
  const { data } = noise(3, 4);
  const frames = sharp(data, { raw: { width: 3, height: 4, pageHeight: 2, channels: 4 } });
  const file = await frames.withMetadata({ orientation }).webp({ lossless: true }).toBuffer();
  const animation = await kiln.openAnimation(file);
  const wanted = await sharp(file).autoOrient().ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  expect([animation.width, animation.frameCount]).toEqual([orientation < 5 ? 3 : 2, 2]);
  expect([...(await (await animation.frame(0)).image.pixels()).data]).toEqual([...wanted.data]);
});

test('an animated AVIF gives its first picture, and says so', async () => {
  const { result, warnings } = await openedQuietly(avifFixture('three-frames'));
  expect([result.data[0], warnings]).toEqual([40, [expect.stringMatching('animated AVIF, of which only the first')]]);
});

test.each([
  ['values of 12 bits', tiff(2, 1, Uint8Array.of(1, 2, 3), { photometric: 1, tags: { 258: 12, 277: 1 } })],
  ['Zstandard compression', tiff(1, 1, Uint8Array.of(1, 2), { photometric: 1, tags: { 259: 50000, 277: 1 } })],
  ['values of 64 bits', tiff(1, 1, Float64Array.of(0.5), { photometric: 1, sampleFormat: 3 })],
  ['JPEG-LS coding', patched(BASELINE, markerAt(BASELINE, 0xc0) + 1, [0xf7])],
  ['7 channels', tiff(1, 1, new Uint8Array(7), { photometric: 2 })],
  ['photometric type 9', tiff(1, 1, new Uint8Array(3), { photometric: 9 })],
  ['values of 12 bits', patched(BASELINE, markerAt(BASELINE, 0xc0) + 1, [0xc1, 0, 17, 12])],
  ['lossless coding', patched(BASELINE, markerAt(BASELINE, 0xc0) + 1, [0xc3])],
])('a valid file with %s is unsupported, and not damaged', (feature, file) =>
  expectKilnError(() => kiln.open(file), 'unsupported-format', `${feature}, which Kiln cannot read`),
);

test.each(['jpeg', 'png', 'gif', 'bmp', 'ppm', 'tiff'])('partial opens what there is of a %s', async (format) => {
  const picture = flat(64, 256, [200, 100, 50, 255]);
  picture.data.set(noise(64, 192).data, 4 * 64 * 32);
  const whole = await kiln.fromPixels(picture).encode(format);
  // A TIFF's directory comes last, so it is damaged in the middle.
  const file =
    format === 'tiff'
      ? Buffer.from(whole).fill(255, whole.length >> 1, whole.length - 999)
      : whole.subarray(0, 0.7 * whole.length);
  await expectKilnError(() => kiln.open(file), 'damaged-file');
  const { result, warnings } = await openedQuietly(file, { partial: true });
  expect(warnings).toEqual([expect.stringMatching(/^the data is damaged or cut off: .*only a part/)]);
  if (format === 'gif')
    expect((await withWarnings((own) => own.openAnimation(file, { partial: true }))).result.frameCount).toBe(1);
  // A BMP's last row comes first.
  const at = format === 'bmp' ? result.data.length - 4 : 0;
  expectNear([...result.data.subarray(at, at + 4)], [200, 100, 50, 255], format === 'gif' ? 12 : 2);
  expect((await openedQuietly(whole, { partial: true })).warnings).toEqual([]);
});

describe('a file with bytes changed at random gives a picture or a named error', async () => {
  const tagged = { keepMetadata: ['exif', 'location', 'xmp', 'iptc', 'density'], copyright: 'a', density: 99 };
  const tags = exif({
    274: 6,
    271: 'Make',
    34665: { tags: { 36867: '2024:05:01 09:30:00', 37500: 'a note' } },
    34853: { tags: { 18: 'datum' } },
  });
  const photo = await kiln.open(
    withSegments(
      await sharpOf(noise(9, 7)).withIccProfile('p3').jpeg().toBuffer(),
      [0xe1, 'Exif\0\0', tags],
      [0xe1, 'http://ns.adobe.com/xap/1.0/\0<a exif:GPSLatitude="1"><exif:GPSLongitude>2</exif:GPSLongitude></a>'],
      [0xed, 'Photoshop 3.0\x008BIM\x04\x04\0\0', be32(6), [0x1c, 2, 90, 0, 1, 65]],
    ),
    { colorSpace: 'keep' },
  );
  const page = { width: 3, height: 2, values: new Uint8Array(6), photometric: 1 };
  const formats = ['jpeg', 'png', 'webp', 'avif', 'tiff', 'bmp'];
  const { result: files } = await withWarnings(async (own) => {
    const image = own.fromPixels(await photo.pixels());
    return Promise.all(
      formats.map((format) => Object.assign(image, { metadata: photo.metadata }).encode(format, tagged)),
    );
  });
  const samples = [
    ...formats.map((format, i) => [format, files[i]]),
    ['pages', tiffOfPages([page, page, page])],
    ['cICP', png([[[1, 2, 3]]], { colorType: 2, depth: 8, chunks: { cICP: [9, 16, 0, 1], acTL: be32(2, 0) } })],
    ['frames of AVIF', avifFixture('three-frames')],
  ];

  test.each(samples)('%s', async (_, original) => {
    const change = fc.tuple(fc.nat(original.length - 1), fc.oneof(fc.constantFrom(0, 1, 127, 255), fc.nat(255)));
    const damage = fc.tuple(
      fc.array(change, { minLength: 1, maxLength: 4 }),
      fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, fc.nat(original.length)),
      fc.boolean(),
    );
    await withWarnings((own) => {
      own.session.settings.maxPixels = 2 ** 16;
      function named(error) {
        expect(`${error.name} ${error.code}`, error.stack).toMatch(
          /^KilnError (damaged-file|unsupported-format|too-large)$/,
        );
      }
      async function holds([changes, length, partial]) {
        const file = Buffer.from(original.subarray(0, length));
        for (const [at, value] of changes) file[at] = value;
        await own.readInfo(file).catch(named);
        const animation = await own.openAnimation(file, { colorSpace: 'keep', partial }).catch(named);
        await animation?.encode('tiff', tagged).catch(named);
      }
      return checkProperty(damage, holds, Number(process.env.FUZZ_RUNS ?? 120));
    });
  });
});
