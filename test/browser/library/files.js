import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { avifFixture, expectNear } from '../../api/files/support.js';
import { convertLevels } from '../../reference/color-spaces.js';
import { fromPixels } from '../../reference/image.js';
import { engineFor } from '../../support/engines.js';
import { checkProperty, expectPixels } from '../../support/expectations.js';
import { flat, noise, paint } from '../../support/images.js';
import { anyPicture, LARGE_PICTURES, pictureOf } from '../../support/pictures.js';
import { fromPage, toPage } from '../page-helpers.js';

const TRANSLUCENT = noise(31, 17, { translucent: true });
const SMOOTH = paint(32, 16, (x, y) => [x / 40, y / 40, 0.5, 1]);
/** Within the rounding of a canvas, which holds 8 premultiplied bits. */
const HALF_CLEAR = flat(4, 2, [200, 100, 50, 128]);

function sharpOf({ width, height, data }) {
  return sharp(data, { raw: { width, height, channels: 4 } });
}

async function decoded(bytes) {
  const file = sharp(Buffer.from(bytes), { autoOrient: true });
  const { data, info } = await file.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return fromPage({ ...info, data });
}

export function testFiles({ open }) {
  async function opened(bytes) {
    const read = async (bytes) => plain(await (await kiln.open(new File([Uint8Array.from(bytes)], 'a'))).pixels());
    return fromPage(await (await open()).evaluate(read, [...bytes]));
  }

  test('a translucent PNG opens and saves exactly', async () => {
    expect(await opened(await sharpOf(TRANSLUCENT).png().toBuffer())).toEqual(TRANSLUCENT);
    const write = async (source) => [...(await (await kiln.open(imageDataOf(source))).encode('png'))];
    expect(await decoded(await (await open()).evaluate(write, toPage(TRANSLUCENT)))).toEqual(TRANSLUCENT);
  });

  test('what Node writes opens here: PNG exactly, and JPEG as libvips reads it', async () => {
    const [node, page] = [await engineFor('cpu'), await open()];
    const digestOf = ({ data }) => createHash('sha256').update(data).digest('hex');
    const digestInPage = (file) =>
      page.evaluate(async (base64) => {
        const image = await kiln.open(Uint8Array.from(atob(base64), (it) => it.charCodeAt(0)));
        const digest = await crypto.subtle.digest('SHA-256', (await image.pixels({ format: 'u8' })).data);
        return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
      }, Buffer.from(file).toString('base64'));
    async function check(source) {
      const image = node.fromPixels(source);
      // A browser keeps the high byte of 16.
      const shallow = {
        ...source,
        data: Uint8Array.from(source.data, (it) => it >> (8 * source.data.BYTES_PER_ELEMENT - 8)),
      };
      expect(await digestInPage(await image.encode('png'))).toBe(digestOf(await node.fromPixels(shallow).pixels()));
      const jpeg = await image.encode('jpeg');
      expect(await digestInPage(jpeg)).toBe(digestOf(await (await node.open(jpeg)).pixels()));
    }
    await checkProperty(anyPicture(), check, 40);
    for (const shape of LARGE_PICTURES.slice(0, 3)) await check(pictureOf(shape));
  });

  test('a picture is turned upright and converted to sRGB, translucent or not', async () => {
    const veiled = paint(32, 16, (x, y) => [x / 40, y / 40, 0.5, 0.8]);
    for (const file of [sharpOf(SMOOTH).jpeg({ quality: 100, chromaSubsampling: '4:4:4' }), sharpOf(veiled).png()]) {
      const bytes = await file.withMetadata({ orientation: 6 }).withIccProfile('p3').toBuffer();
      expectPixels(await opened(bytes), fromPixels(await decoded(bytes)), { tolerance: 3 / 255 });
    }
  });

  test.each(['png', 'jpeg', 'webp'])(
    'a P3 %s that is kept, edited and saved has reds that sRGB lacks',
    async (format) => {
      const node = await engineFor('cpu');
      const source = await node
        .fromPixels({ ...flat(16, 16, [250, 10, 10, 255]), colorSpace: 'display-p3' })
        .encode(format, { quality: format === 'png' ? undefined : 100 });
      const { file, info, shown } = await (await open()).evaluate(
        async ([bytes, format]) => {
          const photo = (await kiln.open(Uint8Array.from(bytes), { colorSpace: 'keep' })).dilate(1);
          const canvas = new OffscreenCanvas(16, 16);
          await photo.draw(canvas);
          const file = await photo.encode(format, {
            quality: format === 'png' ? undefined : 100,
            copyright: 'Me',
            density: 300,
          });
          const shown = await (await kiln.open(canvas, { colorSpace: 'keep' })).pixels();
          return { file: [...file], info: await kiln.readInfo(file), shown: plain(shown) };
        },
        [[...source], format],
      );
      expect(info).toEqual({
        format,
        width: 16,
        height: 16,
        frameCount: 1,
        colorSpace: 'display-p3',
        density: { x: 300, y: 300 },
      });
      const stored = await sharp(Buffer.from(file), { ignoreIcc: true }).ensureAlpha().raw().toBuffer();
      for (const data of [stored, shown.data]) {
        expectPixels(fromPage({ ...info, data }), fromPixels(flat(16, 16, [250, 10, 10, 255])), { tolerance: 3 / 255 });
      }
      expect([...(await decoded(file)).data.subarray(0, 3)]).toEqual([255, 0, 0]);
    },
  );

  test("an HDR still is tone-mapped as in Node, and an animation's lost frames get a warning", async () => {
    const files = ['pq', 'three-frames'].map((name) => [...avifFixture(name)]);
    const { first, warnings } = await (await open()).evaluate(async (files) => {
      const warnings = [];
      const own = await createEngine({ backend: 'cpu', onWarning: (it) => warnings.push(it) });
      const [hdr] = await Promise.all(files.map((bytes) => own.open(Uint8Array.from(bytes))));
      return { first: [...(await hdr.pixels()).data.subarray(0, 3)], warnings };
    }, files);
    expectNear(first, convertLevels([200, 100, 50], 'rec2100-pq', 'srgb'));
    expect(warnings).toEqual([expect.stringMatching('animated AVIF')]);
  });

  test('a GIF and a palette PNG have the pixels that they have in Node, and two colours take one bit', async () => {
    const image = (await engineFor('cpu')).fromPixels(SMOOTH);
    const files = await (await open()).evaluate(async (source) => {
      const image = kiln.fromPixels(imageDataOf(source));
      const encodings = [
        image.encode('gif'),
        image.encode('png', { colors: 9, dither: 1 }),
        image.resize(256).threshold().encode('png'),
      ];
      return (await Promise.all(encodings)).map((bytes) => [...bytes]);
    }, toPage(SMOOTH));
    expect(files[0]).toEqual([...(await image.encode('gif'))]);
    expect(await decoded(files[1])).toEqual(await decoded(await image.encode('png', { colors: 9, dither: 1 })));
    expect(files[2][24]).toBe(1);
  });

  test('a picture wider than one canvas is read in parts', async () => {
    const wide = noise(4100, 2);
    expect(await opened(await sharpOf(wide).png().toBuffer())).toEqual(wide);
  });

  test('takes what a bitmap, a canvas, an image or a frame shows at the call, and darkens nothing', async () => {
    const results = await (await open()).evaluate(async (source) => {
      const offscreen = new OffscreenCanvas(4, 2);
      const element = Object.assign(document.createElement('canvas'), { width: 4, height: 2 });
      for (const canvas of [offscreen, element]) canvas.getContext('2d').putImageData(imageDataOf(source), 0, 0);
      const image = Object.assign(new Image(), { src: element.toDataURL() });
      await image.decode();
      const [bitmap, frame] = [await createImageBitmap(offscreen), new VideoFrame(offscreen, { timestamp: 0 })];
      const opening = [offscreen, element, image, bitmap, frame].map((it) => kiln.open(it));
      offscreen.width = element.width = 1;
      for (const it of [bitmap, frame]) it.close();
      return Promise.all(opening.map(async (it) => plain(await (await it).pixels())));
    }, toPage(HALF_CLEAR));
    for (const pixels of results) expectPixels(fromPage(pixels), fromPixels(HALF_CLEAR));
  });

  test('checks the options and the signal that come with a canvas', async () => {
    const failures = await (await open()).evaluate(() =>
      Promise.all(
        [{ shrink: 2 }, { signal: AbortSignal.abort() }].map((it) => failureOf(kiln.open(new ImageData(1, 1), it))),
      ),
    );
    expect(failures).toEqual(['invalid-parameter', 'aborted'].map((code) => expect.stringContaining(code)));
  });

  test('takes the current frame of a video', async () => {
    const pixels = await (await open()).evaluate(async () => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 8 });
      const context = Object.assign(canvas.getContext('2d'), { fillStyle: 'rgb(200 100 50)' });
      const video = Object.assign(document.createElement('video'), { muted: true, srcObject: canvas.captureStream() });
      context.fillRect(0, 0, 16, 8);
      await video.play();
      return plain(await (await kiln.open(video)).pixels());
    });
    expectPixels(fromPage(pixels), fromPixels(flat(16, 8, [200, 100, 50, 255])), { tolerance: 3 / 255 });
  });

  test('writes the format that was asked for, or says that it cannot', async () => {
    const { files, failures } = await (await open()).evaluate(async (source) => {
      const image = kiln.fromPixels(imageDataOf(source));
      const files = [
        image.encode('jpeg', { quality: 100 }),
        image.encode('webp'),
        image.encode('webp', { lossless: true }),
      ];
      const refused = [image.encode('avif'), image.encode('tiff'), image.encode('jpeg', { progressive: true })];
      const failures = await Promise.all(refused.map(failureOf));
      return { files: (await Promise.all(files)).map((bytes) => [...bytes]), failures };
    }, toPage(SMOOTH));
    const formats = await Promise.all(files.map(async (bytes) => (await sharp(Buffer.from(bytes)).metadata()).format));
    expect(formats).toEqual(['jpeg', 'webp', 'webp']);
    expectPixels(await decoded(files[0]), fromPixels(SMOOTH), { tolerance: 4 / 255 });
    expect(await decoded(files[2])).toEqual(SMOOTH);
    for (const [i, what] of ['avif', 'tiff', 'a progressive jpeg'].entries()) {
      expect(failures[i]).toMatch(`KilnError unsupported-format this browser cannot write ${what}`);
    }
  });

  test('save downloads the file', async () => {
    const page = await open();
    const save = (source) => kiln.fromPixels(imageDataOf(source)).save('out/<b>a.png');
    const [download] = await Promise.all([page.waitForEvent('download'), page.evaluate(save, toPage(SMOOTH))]);
    expect(download.suggestedFilename()).toMatch(/^.b.a\.png$/);
    expect(await decoded(readFileSync(await download.path()))).toEqual(SMOOTH);
  });

  test('a GIF is written frame for frame, exactly where its colours fit a palette, and opens again', async () => {
    const holed = (pixels) => ({ ...pixels, data: pixels.data.fill(0, 40, 200) });
    const frames = [
      flat(32, 16, [1, 2, 3, 255]),
      holed(paint(32, 16, (x) => [x / 255, 0, 1, 1])),
      holed(structuredClone(SMOOTH)),
    ];
    const { bytes, second, failure } = await (await open()).evaluate(async (frames) => {
      const images = frames.map((frame) => kiln.fromPixels(imageDataOf(frame)));
      const raw = kiln.fromFrames(images, { delayMs: 70, repeats: 2 });
      const bytes = await raw.encode('gif', { quality: 100 });
      const again = await kiln.openAnimation(new Blob([bytes]));
      return {
        bytes: [...bytes],
        second: plain(await (await again.frame(1)).image.pixels()),
        failure: await failureOf(raw.encode('webp')),
      };
    }, frames.map(toPage));
    const gif = await (await engineFor('cpu')).openAnimation(Uint8Array.from(bytes));
    expect(gif).toMatchObject({ repeats: 2, delaysMs: [70, 70, 70] });
    for (const i of [0, 1]) expect(await (await gif.frame(i)).image.pixels()).toEqual(frames[i]);
    expectPixels(await (await gif.frame(2)).image.pixels(), fromPixels(frames[2]), { tolerance: 13 / 255 });
    expect(fromPage(second)).toEqual(frames[1]);
    expect(failure).toMatch(/KilnError unsupported-format .* animated webp/);
  });

  test('what is no picture gives an error that names it', async () => {
    const whole = {
      png: await sharpOf(TRANSLUCENT).png().toBuffer(),
      jpg: await sharpOf(noise(64, 64)).jpeg().toBuffer(),
    };
    const files = {
      'notes.txt': [...Buffer.from('not a picture')],
      'cut.png': [...whole.png.subarray(0, whole.png.length / 2)],
      'cut.jpg': [...whole.jpg.subarray(0, 0.7 * whole.jpg.length)],
      'scan.tif': [...(await sharpOf(SMOOTH).tiff().toBuffer())],
    };
    const failures = await (await open()).evaluate(async (files) => {
      const closed = await createImageBitmap(new ImageData(1, 1));
      closed.close();
      const sources = Object.entries(files).map(([name, bytes]) => new File([Uint8Array.from(bytes)], name));
      sources.push('/missing.png', closed, document.createElement('video'), new OffscreenCanvas(0, 0), document.body);
      const small = await createEngine({ backend: 'cpu', maxPixels: 3 });
      const attempts = [...sources.map((it) => kiln.open(it)), small.open(new ImageData(2, 2))];
      return Promise.all(attempts.map(failureOf));
    }, files);
    expect(failures).toEqual(
      [
        'unsupported-format notes.txt is not an image',
        'damaged-file cut.png',
        'damaged-file cut.jpg',
        'unsupported-format scan.tif is TIFF',
        'file-not-found cannot read /missing.png',
        'read-failed open: the ImageBitmap has no picture',
        'read-failed open: the HTMLVideoElement has no picture',
        'read-failed open: the OffscreenCanvas has no picture',
        'invalid-parameter open: the source',
        'too-large the ImageData',
      ].map((start) => expect.stringContaining(`KilnError ${start}`)),
    );
  });
}
