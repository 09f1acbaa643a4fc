import { expect, test } from 'vitest';
import { fromPixels } from '../../reference/image.js';
import { imageOfFrame, levelsOfImage, packFrame, unpackLevels } from '../../reference/planes.js';
import { expectPixels } from '../../support/expectations.js';
import { noise } from '../../support/images.js';
import { fromPage, toPage } from '../page-helpers.js';

// A browser would also convert BT.709's curve to sRGB's.
const colorSpace = { matrix: 'bt709', primaries: 'bt709', transfer: 'iec61966-2-1', fullRange: false };
const ramp = (length, from, step) => Array.from({ length }, (_, i) => from + step * i);

/** Its chroma is flat, since browsers interpolate that in their own ways. */
const FRAME = { width: 8, height: 4, colorSpace, levels: [ramp(32, 60, 4), ramp(8, 110, 0), ramp(8, 150, 0)] };

function initOf(frame, more) {
  const { data, width, height, ...init } = packFrame(frame);
  return [[...data], { ...init, codedWidth: width, codedHeight: height, timestamp: 0, ...more }];
}

export function testVideoFrames({ open, backend }) {
  test.each(['I420', 'NV12'])('open takes the planes of %s, and the frame may be closed at once', async (format) => {
    const frame = { ...FRAME, format, levels: FRAME.levels.with(1, ramp(8, 90, 9)) };
    const [pixels, passes] = await (await open()).evaluate(async ([data, init]) => {
      const frame = new VideoFrame(Uint8Array.from(data), init);
      const opening = kiln.open(frame);
      frame.close();
      return [plain(await (await opening).pixels()), profiles[0].passes.map(({ name }) => name)];
    }, initOf(frame));
    expectPixels(fromPage(pixels), imageOfFrame(frame));
    expect(passes).toEqual(['from planes']);
  });

  test('a frame that is turned and flipped comes upright', async () => {
    const sizes = await (await open()).evaluate(
      async ([data, init]) => {
        const frame = new VideoFrame(Uint8Array.from(data), init);
        const images = [await kiln.open(frame), await kiln.importVideoFrame(frame)];
        frame.close();
        return Promise.all(images.map(async (image) => plain(await image.flip('horizontal').rotate(-90).pixels())));
      },
      initOf({ ...FRAME, format: 'I420' }, { rotation: 90, flip: true }),
    );
    for (const pixels of sizes)
      expectPixels(fromPage(pixels), imageOfFrame({ ...FRAME, format: 'I420' }), { tolerance: 3 / 255 });
  });

  test('importVideoFrame uploads nothing to a GPU, and its image serves the requests made before dispose', async () => {
    const { pixels, uploaded, late } = await (await open()).evaluate(
      async ([data, init]) => {
        const frame = new VideoFrame(Uint8Array.from(data), init);
        const image = await kiln.importVideoFrame(frame);
        frame.close();
        const pixels = image.pixels();
        image.dispose();
        return {
          pixels: plain(await pixels),
          uploaded: profiles[0].bytesUploaded,
          late: await failureOf(image.pixels()),
        };
      },
      initOf({ ...FRAME, format: 'I420' }),
    );
    expectPixels(fromPage(pixels), imageOfFrame({ ...FRAME, format: 'I420' }), { tolerance: 3 / 255 });
    expect([uploaded, late]).toEqual([0, expect.stringContaining(backend === 'gpu' ? 'disposed' : 'no error')]);
  });

  test('importVideoFrame takes the planes where the browser refuses the copy', async () => {
    const pixels = await (await open()).evaluate(
      async ([data, init]) => {
        const { queue = {} } = kiln.device ?? {};
        queue.copyExternalImageToTexture = () => new VideoFrame();
        const frame = new VideoFrame(Uint8Array.from(data), init);
        const image = await kiln.importVideoFrame(frame);
        delete queue.copyExternalImageToTexture;
        frame.close();
        return plain(await image.pixels());
      },
      initOf({ ...FRAME, format: 'I420' }),
    );
    expectPixels(fromPage(pixels), imageOfFrame({ ...FRAME, format: 'I420' }));
  });

  test('toVideoFrame gives the planes, with their time and their tags', async () => {
    const source = noise(10, 6);
    const frame = await (await open()).evaluate(async (source) => {
      const frame = await kiln.fromPixels(imageDataOf(source)).toVideoFrame({ timestamp: 40_000, duration: 20_000 });
      const data = new Uint8Array(frame.allocationSize());
      const layout = await frame.copyTo(data);
      const { format, timestamp, duration, displayWidth: width, displayHeight: height, colorSpace } = frame;
      const facts = { format, timestamp, duration, width, height, colorSpace: colorSpace.toJSON() };
      frame.close();
      return { ...facts, layout, data: [...data] };
    }, toPage(source));
    expect(frame).toMatchObject({ format: 'I420', timestamp: 40_000, duration: 20_000, width: 10, height: 6 });
    expect(frame.colorSpace).toEqual({ ...colorSpace, matrix: 'smpte170m', transfer: 'bt709' });
    const wanted = levelsOfImage(fromPixels(source), frame);
    for (const [plane, levels] of unpackLevels({ ...frame, data: Uint8Array.from(frame.data) }).entries())
      for (const [i, level] of levels.entries()) expect(Math.abs(level - wanted[plane][i])).toBeLessThan(0.55);
  });

  test('a closed frame, a missing time and a format that WebCodecs lacks are refused', async () => {
    const failures = await (await open()).evaluate(async () => {
      const image = kiln.fromPixels(new ImageData(2, 2));
      const closed = await image.toVideoFrame({ timestamp: 0 });
      closed.close();
      const tries = [kiln.importVideoFrame(closed), kiln.open(closed), image.toVideoFrame()];
      return Promise.all([...tries, image.toVideoFrame({ timestamp: 0, format: 'P010' })].map(failureOf));
    });
    const messages = ['an open VideoFrame', 'has no picture', 'timestamp is missing', 'no frame of 2×2 P010'];
    expect(failures).toEqual(messages.map((it) => expect.stringContaining(it)));
  });
}
