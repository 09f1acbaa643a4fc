import sharp from 'sharp';
import { expect, test } from 'vitest';
import { drawn } from '../../reference/draw.js';
import { fromPixels, mapPixels, premultiplied, stored } from '../../reference/image.js';
import { saturate } from '../../reference/operations/color.js';
import { equalize } from '../../reference/operations/equalize.js';
import { expectPixels } from '../../support/expectations.js';
import { noise } from '../../support/images.js';
import { fromPage, toPage } from '../page-helpers.js';

const SOURCE = noise(40, 20, { translucent: true });
const IMAGE = fromPixels(SOURCE);
/** The CPU backend's pixels are rounded before the canvas premultiplies them, and again after. */
const TWO_ROUNDINGS = { tolerance: 1.5 / 255 };

function expectShown(shown, expected) {
  const { width, height, data } = premultiplied(fromPixels(fromPage(shown)));
  expectPixels(fromPage({ width, height, data: data.map((value) => 255 * value) }), expected, TWO_ROUNDINGS);
}

async function screenshotOf(page) {
  const file = sharp(await page.locator('canvas').screenshot());
  const { data, info } = await file.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return fromPage({ ...info, data });
}

function overBlue(image) {
  return mapPixels(image, ([r, g, b, a]) => [r, g, b + 1 - a, 1]);
}

export function testDrawing({ backend, open }) {
  test('fits, zooms and pans', async () => {
    const region = { x: 3.5, y: 2, width: 6, height: 6 };
    const cases = [
      [{}, [40, 20], [0, 0, 40, 20]],
      [{}, [14, 17], [0, 5, 14, 7]],
      [{ fit: 'cover' }, [30, 30], [-15, 0, 60, 30]],
      [{ fit: 'fill' }, [7, 50], [0, 0, 7, 50]],
      [{ region, smooth: false }, [33, 27], [3, 0, 27, 27], Object.values(region), false],
      [{ region: { x: -5, y: 10, width: 20, height: 20 } }, [40, 40], [10, 0, 30, 20], [0, 10, 15, 10]],
      [{ region: { x: 90, y: 0, width: 20, height: 20 } }, [9, 9], [0, 0, 0, 0]],
    ];
    const page = await open();
    const shown = await page.evaluate(
      async ([source, cases]) => {
        const image = kiln.fromPixels(imageDataOf(source));
        const canvas = new OffscreenCanvas(1, 1);
        const results = [];
        for (const [options, [width, height]] of cases) {
          await image.draw(Object.assign(canvas, { width, height }), options);
          results.push(shownOn(canvas));
        }
        return results;
      },
      [toPage(SOURCE), cases],
    );
    for (const [i, [, ...geometry]] of cases.entries()) expectShown(shown[i], drawn(IMAGE, ...geometry));
  });

  test('a slider moves a live chain, which the screen shows sharp and blended with the page', async () => {
    const page = await open();
    await page.evaluate(async (source) => {
      document.body.innerHTML =
        '<canvas width="20" height="10" style="background: blue"></canvas><p><input type="range">';
      const [canvas, slider] = document.querySelectorAll('canvas, input');
      const live = kiln.live(kiln.fromPixels(imageDataOf(source)), [{ op: 'equalize' }, { op: 'saturate', amount: 1 }]);
      slider.oninput = () => {
        live.steps[1].set({ amount: slider.value / 50 });
        globalThis.frame = live.draw(canvas);
      };
      await live.draw(canvas);
    }, toPage(SOURCE));
    await page.locator('input').fill('80');
    const [size, profile] = await page.evaluate(async () => {
      await frame;
      const { width, height, clientWidth, clientHeight } = document.querySelector('canvas');
      return [[width, height, clientWidth, clientHeight], profiles.at(-1)];
    });
    expect(size).toEqual([40, 20, 20, 10]);
    expect(profile).toMatchObject({ bytesUploaded: 0, bytesDownloaded: 0, pipelinesCompiled: 0 });
    expect(profile.passes.map(({ name }) => name)).toEqual([
      `equalize + saturate${backend === 'gpu' ? ' + draw' : ''}`,
    ]);
    const equalized = stored(equalize.reference(IMAGE, { method: 'stretch', mode: 'channels' }));
    const expected = drawn(saturate.reference(equalized, { amount: 1.6 }), [40, 20], [0, 0, 40, 20]);
    expectPixels(await screenshotOf(page), overBlue(expected), { tolerance: 2 / 255 });
  });

  test('drawing again computes nothing, and a canvas that was cleared gets its picture back', async () => {
    const page = await open();
    const { counts, shown } = await page.evaluate(async (source) => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 20, height: 10 });
      const live = kiln.live(kiln.fromPixels(imageDataOf(source)), [{ op: 'saturate', amount: 0 }]);
      const counts = [];
      for (let i = 0; i < 3; i++) {
        await live.draw(canvas);
        counts.push(profiles.length);
      }
      canvas.width = 20;
      await live.draw(canvas);
      return { counts, shown: shownOn(canvas) };
    }, toPage(SOURCE));
    expect(counts).toEqual([1, 1, 1]);
    expectShown(shown, drawn(saturate.reference(IMAGE, { amount: 0 }), [20, 10], [0, 0, 20, 10]));
  });

  test('follows the layout, and never changes it', async () => {
    const page = await open();
    const sizes = await page.evaluate(async (source) => {
      const image = kiln.fromPixels(imageDataOf(source));
      const canvases = [
        ['width: 30px; height: 20px; padding: 3px'],
        ['width: 50%'],
        ['max-width: 60px'],
        ['display: none'],
        ['width: 30px; height: 20px', { size: 'keep' }],
        ['', { size: 'image' }],
      ];
      const sizes = [];
      for (const [style, options] of canvases) {
        document.body.innerHTML = `<canvas width="80" height="40" style="${style}"></canvas>`;
        const canvas = document.querySelector('canvas');
        for (let i = 0; i < 3; i++) await image.draw(canvas, options);
        sizes.push([canvas.width, canvas.height, canvas.clientWidth, canvas.clientHeight]);
      }
      document.body.innerHTML = '<canvas width="8" height="4"></canvas>';
      const canvas = document.querySelector('canvas');
      await image.draw(canvas);
      await image.draw(Object.assign(canvas, { width: 24, height: 12 }));
      return [...sizes, [canvas.width, canvas.height, canvas.clientWidth, canvas.clientHeight]];
    }, toPage(SOURCE));
    expect(sizes).toEqual([
      [60, 40, 36, 26],
      [100, 50, 50, 25],
      [120, 60, 60, 30],
      [80, 40, 0, 0],
      [80, 40, 30, 20],
      [40, 20, 40, 20],
      [48, 24, 24, 12],
    ]);
  });

  if (backend === 'gpu')
    test('draws again after the device is lost', async () => {
      const page = await open();
      const shown = await page.evaluate(async (source) => {
        const engine = await createEngine({ backend: 'gpu' });
        const canvas = Object.assign(document.createElement('canvas'), { width: 40, height: 20 });
        const live = engine.live(engine.fromPixels(imageDataOf(source)));
        await live.draw(canvas);
        engine.device.destroy();
        await engine.device.lost;
        await live.draw(canvas);
        return shownOn(canvas);
      }, toPage(SOURCE));
      expectShown(shown, drawn(IMAGE, [40, 20], [0, 0, 40, 20]));
    });

  if (backend === 'gpu')
    test("reads the caller's buffer again at each draw", async () => {
      const shown = await (await open()).evaluate(async () => {
        const buffer = kiln.device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
        const image = kiln.fromGpuBuffer({ buffer, width: 1, height: 1 }).invert();
        const canvas = document.createElement('canvas');
        for (const red of [10, 200]) {
          kiln.device.queue.writeBuffer(buffer, 0, Uint8Array.of(red, 0, 0, 255));
          await image.draw(canvas, { size: 'image' });
        }
        return shownOn(canvas);
      });
      expect([...fromPage(shown).data]).toEqual([55, 255, 255, 255]);
    });

  test('uses a canvas that has a 2D context, and a failure leaves the last picture', async () => {
    const page = await open();
    const { failures, shown } = await page.evaluate(async (source) => {
      const image = kiln.fromPixels(imageDataOf(source));
      const [canvas, taken] = [new OffscreenCanvas(40, 20), new OffscreenCanvas(1, 1)];
      canvas.getContext('2d').fillRect(0, 0, 40, 20);
      taken.getContext('bitmaprenderer');
      await image.draw(canvas);
      const gone = image.saturate(2).keep();
      gone.dispose();
      const attempts = [
        gone.draw(canvas, { size: 'image', region: { x: 0, y: 0, width: 5, height: 5 } }),
        image.draw(taken),
      ];
      return { failures: await Promise.all(attempts.map(failureOf)), shown: shownOn(canvas) };
    }, toPage(SOURCE));
    expect(failures[0]).toMatch('KilnError disposed');
    expect(failures[1]).toMatch(/KilnError invalid-parameter .* another context/);
    expectShown(shown, drawn(IMAGE, [40, 20], [0, 0, 40, 20]));
  });
}
