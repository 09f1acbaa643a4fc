// test/kernels/vision holds the labels and the measurements to a flood fill.
import { describe, expect, test } from 'vitest';
import { findRegions } from '../../src/vision/index.ts';
import { fromPixels } from '../reference/image.js';
import { floodFill } from '../reference/masks.js';
import { canny, dropRegions, fillHoles } from '../reference/operations/masks.js';
import { describeBackends, engineFor, withEngine } from '../support/engines.js';
import { expectKilnError, expectPixels } from '../support/expectations.js';
import { channelOf, paint } from '../support/images.js';
import { chessboard, maskFrom, pixelsOf, randomMask } from '../support/masks.js';

describeBackends('findRegions', (kiln) => {
  test('takes the foreground as luma × alpha over a half, in any format', async () => {
    const labelsOf = async (colors, format) => {
      const mask = kiln.fromPixels(paint(colors.length, 1, (x) => colors[x], format));
      return [...(await (await findRegions(mask)).labels.read())];
    };
    const gray = (level, alpha = 1) => [level, level, level, alpha];
    // The last two bytes have lumas of 127.5 and 127.614.
    const bytes = [gray(128 / 255), gray(127 / 255), [0, 1, 0, 1], gray(1, 127 / 255), gray(1, 128 / 255)];
    bytes.push([0, 204 / 255, 68 / 255, 1], [0, 204 / 255, 69 / 255, 1]);
    expect(await labelsOf(bytes, 'u8')).toEqual([1, 0, 2, 0, 3, 0, 4]);
    expect(await labelsOf([gray(32767 / 65535), gray(32768 / 65535)], 'u16')).toEqual([0, 1]);
    const floats = [gray(Infinity), gray(NaN), gray(4, 0.25), gray(0.5), gray(0.51), gray(1, NaN), gray(-1)];
    expect(await labelsOf(floats, 'f32')).toEqual([1, 0, 2, 0, 3, 0, 0]);
  });

  test('shares a request with other results', async () => {
    const mask = kiln.fromPixels(pixelsOf(maskFrom(9, 4, (x, y) => x % 4 < 2 && y > 0)));
    const { found, counts } = await kiln.run({ found: findRegions(mask), counts: mask.histogram() });
    expect(found.regions.map(({ area }) => area)).toEqual([6, 6, 3]);
    expect(counts.red[255]).toBe(15);
    expect(kiln.lastProfile.passes.map(({ name }) => name).join()).toMatch(/measure regions.*histogram/);
  });

  test('refuses a chessboard of millions, and says what to do', async () => {
    const pair = kiln.fromPixels(pixelsOf(chessboard(2, 2)));
    const board = pair.pad({ right: 2098, bottom: 1998, border: 'wrap' });
    const message = 'findRegions: the mask has 2100000 regions, over 2000000; drop the small ones first';
    await expectKilnError(() => findRegions(board, { connectivity: 4 }), 'too-large', message);
    await expectKilnError(() => findRegions(pair, { connectivity: 4, maxRegions: 1 }), 'too-large', 'has 2 regions');
    expect((await findRegions(pair, { connectivity: 4, maxRegions: 2 })).regions).toHaveLength(2);
  });

  test('rejects bad input, and stops at a signal', async () => {
    const mask = kiln.fromPixels(pixelsOf(chessboard(2, 2)));
    await expectKilnError(() => findRegions('coins.png'), 'invalid-parameter', 'findRegions: mask must be an image');
    await expectKilnError(() => findRegions(mask, { connectivity: 6 }), 'invalid-parameter', 'must be 4 or 8, got 6');
    await expectKilnError(() => findRegions(mask, { signal: AbortSignal.abort() }), 'aborted', '');
  });
});

test('what comes back from a GPU is in proportion to what was found', async () => {
  const kiln = await engineFor('gpu');
  const { regions } = await findRegions(kiln.fromPixels(pixelsOf(maskFrom(1300, 900, (x) => x % 130 < 45))));
  expect(regions).toHaveLength(10);
  expect(kiln.lastProfile.bytesDownloaded).toBeLessThan(1024);
});

describe('a mask that does not fit the device', async () => {
  const { device } = await engineFor('gpu');
  const mask = randomMask(301, 203, 0.5, 8, 2);
  const floats = paint(mask.width, mask.height, (x, y) => [1, 1, 1, mask.bits[y * mask.width + x]], 'f32');

  test('is packed and unpacked in tiles, where its runs fit', () =>
    withEngine({ backend: 'gpu', device, memoryBudget: 2 ** 19 }, async (kiln) => {
      const image = kiln.fromPixels(floats).flatten('black');
      const source = fromPixels(await image.pixels());
      const part = { x: 45, y: 7, width: 201, height: 190 };
      for (const [name, spec] of Object.entries({ canny, dropRegions, fillHoles })) {
        const result = image[name](spec.cases[0]);
        const pixels = await result.pixels();
        expect(result.explain().passes[0].tiling).toMatch('in tiles');
        expectPixels(pixels, spec.reference(source, spec.cases[0]), { exact: true });
        const wanted = await kiln.fromPixels(pixels).crop(part).pixels();
        expect(channelOf(await result.crop(part).pixels(), 0).join()).toBe(channelOf(wanted, 0).join());
      }
      expect((await findRegions(image)).regions).toEqual(floodFill(mask).regions);
    }));

  test('goes to the CPU under auto, and is otherwise refused', async () => {
    const warnings = [];
    const options = { device, memoryBudget: 2 ** 16, onWarning: (warning) => warnings.push(String(warning)) };
    await withEngine(options, async (kiln) => {
      const { regions, labels } = await findRegions(kiln.fromPixels(floats));
      expect({ regions, labels: await labels.read() }).toEqual(floodFill(mask));
    });
    expect(warnings[0]).toMatch('a request ran on the CPU');
    await withEngine({ ...options, backend: 'gpu' }, (kiln) =>
      expectKilnError(() => findRegions(kiln.fromPixels(floats)), 'out-of-memory', 'label components needs'),
    );
  });
});
