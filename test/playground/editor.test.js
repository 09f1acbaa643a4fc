import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { LOOKS } from '../../playground/src/edit/looks/looks.ts';
import { launchChromium, openPage } from '../browser/chromium.js';
import { fromPixels, mapColors } from '../reference/image.js';
import { brightness, invert } from '../reference/operations/color.js';
import { colorMixer } from '../reference/operations/develop.js';
import { expectPixels } from '../support/expectations.js';
import { onPictureTests } from './editor-on-picture.js';
import { Editor, expectNear, MAP, middleOf, shifted } from './editor-support.js';
import { eventually, startPlay } from './support.js';

const VIEWPORT = { width: 900, height: 640 };
/** A mask that is full everywhere. */
const EVERYWHERE = { op: 'underMask', luma: [0, 1] };

const session = {};
let server;
let browser;

beforeAll(async () => {
  [server, browser] = await Promise.all([startPlay(), launchChromium({ webgpu: false })]);
  const page = await openPage(browser, server.url.href, {
    reducedMotion: 'reduce',
    viewport: VIEWPORT,
    hasTouch: true,
  });
  page.setDefaultTimeout(60_000);
  Object.assign(session, { page, app: new Editor(page) });
  await session.app.settled();
});
afterEach(async () => {
  expect(session.page.problems.splice(0)).toEqual([]);
  expect(await session.app.messages.getByRole('alert').allTextContents()).toEqual([]);
});
afterAll(async () => {
  server?.stop();
  await browser?.close();
});

describe('on the picture', () => onPictureTests(session));

test('the comparison starts off on a picture of the user, and is cropped and turned as the result is', async () => {
  const { app } = session;
  await app.start([
    { op: 'invert' },
    { op: 'crop', x: 60, y: 40, width: 120, height: 80 },
    { op: 'rotate', degrees: 90 },
  ]);
  expect(await app.button('Compare').getAttribute('aria-pressed')).toBe('false');
  const before = await app.shown('Before');
  await app.press('Compare');
  expect(before).toMatchObject({ width: 80, height: 120 });
  expectPixels(await app.pixelsOf('After'), invert.reference(fromPixels(before)));
});

describe('steps', () => {
  test('are offered by family, and found and added from the keyboard', async () => {
    const { app, page } = session;
    await app.start([]);
    await page.keyboard.press('Control+k');
    const highlighted = page.getByRole('dialog').getByRole('option', { selected: true });
    expect(await page.getByRole('group', { name: 'Light' }).getByRole('option').allTextContents()).toContain('Tone');
    for (const key of ['PageDown', 'ArrowDown']) await page.keyboard.press(key);
    expect(await highlighted.textContent()).toBe('Vibrance');
    await page.keyboard.type('qqq');
    await page.keyboard.press('Enter');
    expect(await page.getByRole('dialog').textContent()).toContain('No operation matches');
    await page.getByRole('textbox', { name: 'Search' }).fill('blur');
    for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
    expect(await app.stepNames()).toEqual(['Box blur']);
  });

  test('under a mask are added, edited, given files, reordered and removed', async () => {
    const { app, page } = session;
    await app.start([{ ...EVERYWHERE, steps: [{ op: 'invert' }] }]);
    const add = async (name) => {
      await app.button('Add step under the mask').click();
      expect(await page.getByRole('option', { name: 'Crop' }).count()).toBe(0);
      await page.getByRole('option', { name, exact: true }).click();
    };
    await add('Brightness');
    const slider = app.step('Brightness').getByRole('slider');
    await slider.fill('0.49');
    await slider.press('ArrowRight');
    await app.button('Move up', app.step('Brightness')).click();
    const dimmed = brightness.reference(MAP, { amount: 0.5 });
    expectPixels(await app.shown(), invert.reference(dimmed));

    await add('LUT');
    expect(await app.step('Under mask').getByRole('alert').textContent()).toContain('choose a file');
    await app.choose(app.step('LUT').getByLabel('Table'), { 'half.cube': 'LUT_1D_SIZE 2\n0 0 0\n.5 .5 .5' });
    await app.step('LUT').getByText('half.cube').waitFor();
    await app.button('Remove', app.step('Invert')).click();
    expect(await app.stepNames()).toEqual(['Under mask', 'Brightness', 'LUT']);
    expectPixels(
      await app.shown(),
      mapColors(dimmed, (color) => color.map((it) => it / 2)),
    );
    await page.keyboard.press('Control+z');
    expect(await app.stepNames()).toEqual(['Under mask', 'Brightness', 'Invert', 'LUT']);
  });

  test('the colour mixer keeps three sliders for each colour', async () => {
    const { app } = session;
    await app.start([{ op: 'colorMixer' }]);
    const mixer = app.step('Color mixer');
    await mixer.getByRole('slider', { name: 'Saturation' }).fill('-0.5');
    await mixer.getByRole('radio', { name: 'Blue' }).check();
    expect(await app.numbersOf('Color mixer')).toEqual([0, 0, 0]);
    await mixer.getByRole('slider', { name: 'Hue' }).fill('0.75');
    expectPixels(await app.shown(), colorMixer.reference(MAP, { red: [0, -0.5, 0], blue: [0.75, 0, 0] }));
    await mixer.getByRole('slider', { name: 'Hue' }).dblclick({ position: { x: 5, y: 14 } });
    expect(await app.numbersOf('Color mixer')).toEqual([0, 0, 0]);
  });

  test("a look is one undo, follows the user's steps, and gives way to another", async () => {
    const { app, page } = session;
    await app.start([{ op: 'invert' }]);
    const choose = async (name) => {
      await app.button('Looks').click();
      await app.button(name).click();
      return app.stepNames();
    };
    expect(await choose('Natural')).toEqual(['Invert', 'Tone', 'Clarity', 'Vibrance']);
    expect(await choose('Silver')).toHaveLength(1 + LOOKS.Silver.length);
    const [red, green, blue] = await app.colorAt(shifted(await middleOf(app.viewer), 100, 0));
    expect([red, blue]).toEqual([green, green]);
    await page.keyboard.press('Control+z');
    expect(await app.stepNames()).toEqual(['Invert', 'Tone', 'Clarity', 'Vibrance']);
    await page.keyboard.press('Control+z');
    expect(await app.stepNames()).toEqual(['Invert']);
  });
});

describe('handling', () => {
  /** The page's clock goes on by a minute. */
  const pause = () =>
    session.page.evaluate(() => {
      const now = performance.now.bind(performance);
      performance.now = () => now() + 60_000;
    });

  test('a drag with a pause is one undo, of a slider, a handle or a colour', async () => {
    const { app, page } = session;
    await app.start([
      { op: 'crop', x: 60, y: 40, width: 120, height: 80 },
      { op: 'flatten', background: 'red' },
    ]);
    await app.press('Crop on the picture');
    const picker = page.getByLabel('Background picker');
    const pick = (color) =>
      picker.evaluate((input, value) => Object.assign(input, { value }).dispatchEvent(new Event('input')), color);
    const dragOf = (locator) => async () => {
      const from = await middleOf(locator);
      await app.drag(from, shifted(from, -40, 0), pause);
    };
    const changes = [
      dragOf(app.step('Crop').getByRole('slider', { name: 'Width' })),
      dragOf(app.handle('Left edge')),
      async () => {
        await pick('#112233');
        await pause();
        await pick('#445566');
        await picker.dispatchEvent('change');
      },
    ];
    const state = async () => [await app.numbersOf('Crop'), await picker.inputValue()];
    const states = [];
    for (const change of changes) {
      states.push(await state());
      await change();
      expect(await state()).not.toEqual(states.at(-1));
    }
    for (const before of states.toReversed()) {
      await app.button('Undo').click();
      expect(await state()).toEqual(before);
    }
  });

  test('a new point on a curve is dragged at once, and one undo takes it away', async () => {
    const { app, page } = session;
    await app.start([{ op: 'curves' }]);
    const graph = await page.locator('.curve').boundingBox();
    const at = (x, y) => ({ x: graph.x + x * graph.width, y: graph.y + (1 - y) * graph.height });
    await app.drag(at(0.5, 0.5), at(0.3, 0.8), pause);
    const label = await page.locator(':focus').getAttribute('aria-label');
    expectNear(label.match(/[\d.]+/g), [2, 0.3, 0.8], 0.01);
    await page.keyboard.press('Control+z');
    expect(await page.locator('.curve button').count()).toBe(2);
  });

  describe('320 pixels wide', () => {
    const NARROW = { width: 320, height: 568 };
    beforeAll(() => session.page.setViewportSize(NARROW));
    afterAll(() => session.page.setViewportSize(VIEWPORT));

    const isInView = (locator) =>
      locator.evaluate((element) => {
        const { left, top, bottom } = element.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + 20, y)));
      });

    test('the reason for a refused value is in view, in a tall step, under a mask and after scrolling away', async () => {
      const { app, page } = session;
      await app.start([
        { op: 'resize', width: 100 },
        { ...EVERYWHERE, steps: [{ op: 'gamma', gamma: 2 }] },
      ]);
      for (const [name, leave] of [
        ['Resize', 'Enter'],
        ['Gamma', 'Enter'],
        ['Resize', 'Tab'],
      ]) {
        await app.step(name).getByRole('spinbutton').first().fill('-7');
        if (leave === 'Tab') await page.locator('.edit aside').evaluate((aside) => aside.scrollTo(0, 10_000));
        await page.keyboard.press(leave);
        const reason = app.step(name).getByRole('alert');
        expect(await reason.textContent()).toContain('got -7');
        await eventually(() => isInView(reason)).toBe(true);
      }
    });

    test('a step that stops far down the list is one click away', async () => {
      const { app } = session;
      await app.start([{ op: 'resize', width: 200 }, { op: 'tone' }, { op: 'crop', width: 150, height: 10 }]);
      await app.step('Resize').getByRole('slider', { name: 'Width' }).fill('100');
      const reason = app.step('Crop').getByRole('alert');
      expect(await isInView(reason)).toBe(false);
      await app.button('Show the step that cannot run').click();
      expect(await isInView(reason)).toBe(true);
    });

    /** What reaches past the page, or past a box that is not meant to scroll sideways. */
    const overflowing = () =>
      session.page.evaluate(() => {
        const mayOverflow = '.viewer, .curve, .track, .device, button > span, input, select, textarea, pre';
        const elements = [...document.querySelectorAll('html, body, body *')].filter(
          (it) => it.checkVisibility() && !it.parentElement?.closest(mayOverflow),
        );
        const isCut = (it) =>
          !it.matches(`${mayOverflow}, .steps, .inner, .form, .body`) &&
          getComputedStyle(it).textOverflow !== 'ellipsis' &&
          it.scrollWidth > it.clientWidth + 1;
        const isTooTall = (it) => it.matches('dialog') && it.getBoundingClientRect().bottom > innerHeight;
        return elements
          .filter((it) => it.getBoundingClientRect().right > innerWidth + 0.5 || isCut(it) || isTooTall(it))
          .map((it) => `${it.localName}.${it.className}`);
      });

    test('no tab, step, tool or dialog overflows', async () => {
      const { app, page } = session;
      onTestFinished(() => app.goTo('Edit'));
      await app.start([
        { ...EVERYWHERE, linear: [0, 0, 1, 1], color: 'red', steps: [{ op: 'colorMixer' }, { op: 'vignette' }] },
        { op: 'curves' },
        { op: 'roundCorners', radius: 9 },
        { op: 'lut', table: 'a-table-with-a-very-long-name-that-nobody-has-chosen-yet.cube' },
        { op: 'crop', width: 100, height: 100 },
      ]);
      const check = async (name) => {
        await app.button(name).click();
        await page.getByRole('dialog').or(app.tool).waitFor();
        expect(await overflowing(), name).toEqual([]);
        await page.keyboard.press('Escape');
      };
      for (const name of [
        'Edit the mask on the picture',
        'Crop on the picture',
        'Add step',
        'Looks',
        'Export',
        'Earlier work',
      ]) {
        await check(name);
      }
      await app.button('Export').click();
      await check('Many photos…');
      await page.keyboard.press('Escape');
      await app.goTo('Shader');
      await app.settled();
      await check('Export');
      await app.goTo('Scene');
      await app.settled();
      expect(await overflowing()).toEqual([]);

      // Each layout is tightest at the least width that it is used for.
      await app.goTo('Edit');
      for (const width of [400, 420, 560, 760, 900]) {
        await page.setViewportSize({ ...NARROW, width });
        expect(await overflowing(), `${width} pixels`).toEqual([]);
      }
    });
  });
});
