import { expect, test } from 'vitest';
import { generate, pixelAt } from '../reference/image.js';
import { expectPixels } from '../support/expectations.js';
import { expectNear, MAP, middleOf, shifted } from './editor-support.js';
import { eventually } from './support.js';

const CROP = { op: 'crop', x: 60, y: 40, width: 120, height: 80 };
/** A later step that moves every pixel, and so must not come between a handle and the picture. */
const TURN = { op: 'rotate', degrees: 90 };
const UNTURNED = { op: 'exposure', stops: 0 };

export function onPictureTests(session) {
  test('drags a crop on the uncropped picture, at any zoom and under a later turn', async () => {
    const { app, page } = session;
    await app.start([CROP, TURN]);
    await app.press('Crop on the picture');
    const corner = await middleOf(app.handle('Top left corner'));
    expectNear(await app.colorAt(corner), [60, 40], 1);
    const [left, top] = await app.colorAt(shifted(corner, -50, -30));
    await app.drag(corner, shifted(corner, -50, -30));
    expectNear(await app.numbersOf('Crop'), [left, top, 180 - left, 120 - top], 1);

    await app.press('Zoom in');
    const edge = shifted(await middleOf(app.handle('Right edge')), 0, 30);
    const [right] = await app.colorAt(shifted(edge, -70, 0));
    await app.touch([edge, shifted(edge, -70, 25)]);
    const [x, y, width, height] = await app.numbersOf('Crop');
    expectNear([x + width, y + height], [right, 120], 1);

    const middle = await middleOf(app.handle('Crop area'));
    await app.drag(middle, { x: 0, y: 0 });
    await app.handle('Crop area').press('Shift+ArrowRight');
    await app.handle('Bottom edge').press('ArrowUp');
    expect(await app.numbersOf('Crop')).toEqual([10, 0, width, height - 1]);

    await page.keyboard.press('Enter');
    expect(await page.locator(':focus').textContent()).toBe('Crop on the picture');
    const turned = { ...MAP, width: height - 1, height: width };
    expectPixels(
      await app.shown(),
      generate(turned, (column, row) => pixelAt(MAP, 10 + row, height - 2 - column)),
    );
  });

  test('keeps a crop to a shape, and puts the tool away with its step', async () => {
    const { app, page } = session;
    await app.start([]);
    await app.addStep('crop');
    await app.tool.getByLabel('Shape').selectOption('1:1');
    await app.settled();
    const corner = await middleOf(app.handle('Bottom right corner'));
    await app.drag(corner, shifted(corner, -80, -10));
    const [, , width, height] = await app.numbersOf('Crop');
    expect(width).toBe(height);
    expect(width).toBeLessThan(120);
    for (let i = 0; i < 3; i++) await page.keyboard.press('Control+z');
    expect(await app.stepNames()).toEqual([]);
    expect([await app.tool.count(), await app.viewer.getByRole('button').count()]).toEqual([0, 0]);
  });

  test("drags rectify's corners, and says on the picture why they cannot cross", async () => {
    const { app } = session;
    await app.start([]);
    await app.addStep('perspective');
    await app.settled();
    const corner = await middleOf(app.handle('Top left corner'));
    const place = (await app.colorAt(shifted(corner, 40, 30))).slice(0, 2);
    await app.drag(corner, shifted(corner, 40, 30));

    const beyond = shifted(await middleOf(app.handle('Bottom right corner')), -30, -30);
    await app.drag(await middleOf(app.handle('Top left corner')), beyond);
    expect(await app.viewer.getByRole('alert').textContent()).toContain('convex');
    // Half-way there, the corner may still have been allowed.
    await app.drag(await middleOf(app.handle('Top left corner')), shifted(corner, 40, 30));
    await app.press('Done');
    expectNear((await app.shown()).data, place, 1);
  });

  test('places gradients under later geometry, and shows the mask on request', async () => {
    const { app } = session;
    await app.start([{ op: 'underMask', steps: [UNTURNED], linear: [0.5, 0.25, 0.5, 0.75] }, CROP, TURN]);
    await app.press('Edit the mask on the picture');
    const start = await middleOf(app.handle('Start of the gradient'));
    const [x, y] = await app.colorAt(shifted(start, -60, 20));
    await app.drag(start, shifted(start, -60, 20));
    expectNear(await app.numbersOf('Under mask'), [x / 240, y / 160, 0.5, 0.75], 0.01);

    await app.press('Radial');
    await app.press('Linear');
    const side = await middleOf(app.handle('Right of the ellipse'));
    const [right] = await app.colorAt(shifted(side, -50, 0));
    await app.touch([side, shifted(side, -50, 0)]);
    await app.handle('Radial gradient').press('Shift+ArrowDown');
    expectNear(await app.numbersOf('Under mask'), [0.5, 0.5 + 10 / 160, right / 240 - 0.5, 0.35], 0.01);

    const points = [await middleOf(app.handle('Radial gradient')), side];
    const [inside, outside] = await Promise.all(points.map((it) => app.colorAt(it)));
    await app.tool.getByLabel('Show mask').check();
    expectNear(await app.colorAt(points[0]), [0.3 * inside[0] + 0.7 * 255, 0.3 * inside[1]], 1);
    expectNear(await app.colorAt(points[1]), outside, 0);
    await app.press('Done');
    expect(await app.shown()).toMatchObject({ width: 80, height: 120 });
  });

  test("picks a colour from the step's own input, by pointer and by key", async () => {
    const { app, page } = session;
    await app.start([{ op: 'invert' }, { op: 'whiteBalance', temperature: 1 }]);
    const [dropper, neutral] = [
      app.button('Pick neutral from the picture'),
      page.getByRole('textbox', { name: 'Neutral', exact: true }),
    ];
    await dropper.click();
    const point = shifted(await middleOf(app.viewer), 90, -50);
    const before = await app.colorAt(point);
    await page.touchscreen.tap(point.x, point.y);
    await app.tool.waitFor({ state: 'hidden' });
    expectNear(Buffer.from((await neutral.inputValue()).slice(1), 'hex'), before.slice(0, 3), 1);
    const [red, green, blue] = await app.colorAt(shifted(await middleOf(app.viewer), 90, -50));
    expectNear([red, blue], [green, green], 4);

    await dropper.press('Enter');
    for (const key of ['Shift+ArrowLeft', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    // The inverse of the map at 110, 81.
    await eventually(() => neutral.inputValue()).toBe('#91ae99');
  });

  test('zooms about the fingers of a pinch, which leaves a crop under them alone', async () => {
    const { app } = session;
    await app.start([CROP]);
    await app.press('Crop on the picture');
    for (let i = 0; i < 2; i++) await app.press('Zoom in');
    const zoom = async () => Number.parseFloat(await app.tab.getByLabel('Zoom', { exact: true }).textContent());
    const centre = shifted(await middleOf(app.viewer), 40, 20);
    const [under, scale] = [await app.colorAt(centre), await zoom()];
    await app.touch(...[-1, 1].map((side) => [shifted(centre, 30 * side, 0), shifted(centre, 60 * side, 0)]));
    expectNear(await app.colorAt(centre), under, 1);
    expect((await zoom()) / scale).toBeCloseTo(2, 1);
    expect(await app.numbersOf('Crop')).toEqual([60, 40, 120, 80]);
  });
}
