import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fromPixels } from '../reference/image.js';
import { brightness, invert } from '../reference/operations/color.js';
import { temporaryFolder } from '../support/cli.js';
import { expectPixels } from '../support/expectations.js';
import { flat } from '../support/images.js';
import { IMAGE, PHOTO, PHOTO_FILE } from './edit-tab.js';
import { DIMMER, openShader } from './other-tabs.js';
import { eventually, NEGATIVE, pngOf, recipeText } from './support.js';

/** What the first release left in local storage. Never change it. */
const RELEASE_STORAGE = JSON.parse(
  readFileSync(new URL('../fixtures/version-1/playground-storage.json', import.meta.url)),
);

function written(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

const editorOf = (app) => app.page.getByRole('textbox', { name: 'WGSL' });
const gainOf = (app) => app.tab.getByRole('spinbutton', { name: 'Gain' });

async function takeEarlier(app, summary) {
  await app.button('Earlier work').click();
  await app.page.getByRole('dialog').getByRole('button', { name: summary }).click();
}

export function keepingTests(session) {
  test('a reload keeps the edits to a named recipe, and a new tab that opens it afresh loses none', async () => {
    const { openTab } = await session.visit(written('look.json', recipeText([{ op: 'invert' }])));
    const app = await openTab();
    await app.addStep('sepia');
    await app.reload();
    expect(await app.stepNames()).toEqual(['Invert', 'Sepia']);

    await app.page.close();
    const next = await openTab();
    expect(await next.stepNames()).toEqual(['Invert']);
    await takeEarlier(next, /^Invert, Sepia/);
    expect(await next.stepNames()).toEqual(['Invert', 'Sepia']);
  });

  test("a reload keeps a named shader's edits and values, and an example replaces no stored copy", async () => {
    const { openTab } = await session.visit(written('fx.wgsl', DIMMER.replaceAll('\n', '\r\n')));
    const app = await openTab();
    const mine = `// Mine.\n${DIMMER}`;
    await editorOf(app).fill(mine);
    await app.tab.getByRole('slider', { name: 'Gain' }).fill('0.25');
    await app.reload();
    expect([await editorOf(app).inputValue(), await gainOf(app).inputValue()]).toEqual([mine, '0.25']);

    await app.page.getByLabel('Examples').selectOption('Ripple');
    await editorOf(app).press('/');
    await app.reload();
    expect(await editorOf(app).inputValue()).toContain('wavelength');
    await takeEarlier(app, /^\/\/ Mine/);
    expect([await editorOf(app).inputValue(), await gainOf(app).inputValue()]).toEqual([mine, '0.25']);
  });

  test('a named table is one step after a reload, and none once it is removed', async () => {
    const app = await (await session.visit(written('warm.cube', NEGATIVE))).openTab();
    await app.reload();
    expect(await app.stepNames()).toEqual(['LUT']);
    expect(await app.step('LUT').textContent()).not.toContain('choose a file');
    await app.button('Remove', app.step('LUT')).click();
    await app.reload();
    expect(await app.stepNames()).toEqual([]);
  });

  test("the starter steps leave with the sample, and no tab overwrites another's steps", async () => {
    const { openTab } = await session.visit();
    const first = await openTab();
    const second = await openTab();
    await second.drop({ 'photo.png': PHOTO_FILE });
    await eventually(() => second.stepNames()).toEqual([]);
    await second.addStep('sepia');

    await first.reload();
    await first.step('Contrast').getByRole('slider').fill('1.5');
    await first.addStep('invert');
    await first.drop({ 'photo.png': PHOTO_FILE });
    await eventually(() => first.stepNames()).toEqual(['Contrast', 'Invert']);
    await second.reload();
    expect(await second.stepNames()).toEqual(['Sepia']);
    await first.page.close();
    await second.button('Clear').click();
    await takeEarlier(second, /^Contrast, Invert/);
    await takeEarlier(second, /^Sepia/);
    expect(await second.stepNames()).toEqual(['Sepia']);
  });

  test('opens the steps and the shader that the first release stored, whole', async () => {
    const { context, openTab } = await session.visit();
    await context.addInitScript((stored) => location.host && Object.assign(localStorage, stored), RELEASE_STORAGE);
    const app = await openTab();
    await app.drop({ 'photo.png': PHOTO_FILE, 'negative.cube': NEGATIVE });
    await app.step('LUT').getByText('choose a file').waitFor({ state: 'hidden' });
    expect(await app.stepNames()).toEqual(['Sharpen', 'LUT', 'Curves']);
    expectPixels(await app.shown(), brightness.reference(invert.reference(IMAGE), { amount: 0.5 }));
    await app.page.getByLabel('Use Sharpen').check();
    expect(await app.step('Sharpen').getByRole('spinbutton', { name: 'Amount' }).inputValue()).toBe('0.8');
    await app.goTo('Shader');
    expect(await editorOf(app).inputValue()).toBe(RELEASE_STORAGE['kiln-shader']);
  });

  test('a file goes to the step that waits for it, and is not added twice', async () => {
    const { app } = session;
    const steps = [
      { op: 'mix', image: 'black.png', amount: 0.5 },
      { op: 'lut', table: 'film' },
    ];
    await app.load('photo.png', PHOTO_FILE, steps);
    await app.drop({ 'film.cube': NEGATIVE });
    await app.step('LUT').getByText('film.cube').waitFor();
    await app.drop({ 'film.cube': NEGATIVE, 'black.png': await pngOf(flat(48, 32, [0, 0, 0, 255])) });
    await app.messages.getByText('black.png went to the step').waitFor();
    expect(await app.stepNames()).toEqual(['Mix', 'LUT']);
    expectPixels(await app.shown(), invert.reference(brightness.reference(IMAGE, { amount: 0.5 })));
  });

  test('two inputs with one file name stay apart, through undo too', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'composite' }]);
    const [red, blue] = [flat(48, 32, [255, 0, 0, 255]), flat(48, 32, [0, 0, 255, 255])];
    for (const [name, layer] of Object.entries({ 'logo.png': red, 'logo-2.png': blue })) {
      await app.choose(app.step('Composite').getByLabel('Image'), { 'logo.png': await pngOf(layer) });
      await app.step('Composite').getByText(name).waitFor();
    }
    expectPixels(await app.shown(), fromPixels(blue));
    await page.keyboard.press('Control+z');
    expectPixels(await app.shown(), fromPixels(red));
  });

  test("a shader's values outlive a new range and an example, and undo takes back the last change of any kind", async () => {
    const { app, page } = session;
    await openShader(app);
    const slider = app.tab.getByRole('slider', { name: 'Gain' });
    await slider.fill('0.75');
    for (const [range, shown] of Object.entries({ '0, 0.6': '0.6', '0, 2': '0.75' })) {
      await editorOf(app).fill(DIMMER.replace('0, 1', range));
      await eventually(() => gainOf(app).inputValue()).toBe(shown);
    }
    const now = async () => [await editorOf(app).inputValue(), await gainOf(app).inputValue()];
    const before = await now();
    await slider.fill('0.25');
    await slider.press('Control+z');
    expect(await now()).toEqual(before);
    await page.getByLabel('Examples').selectOption('Ripple');
    await app.tab.getByRole('slider', { name: 'Reach' }).waitFor();
    await page.keyboard.press('Control+z');
    expect(await now()).toEqual(before);
    expectPixels(await app.shown(), brightness.reference(invert.reference(IMAGE), { amount: 0.75 }));
  });

  test('a key on the list of samples or examples only opens it', async () => {
    const { app, page } = session;
    await openShader(app);
    for (const [tab, list] of Object.entries({ Shader: 'Examples', Edit: 'Samples' })) {
      await app.goTo(tab);
      await page.getByLabel(list).evaluate((it) => it.addEventListener('change', () => it.remove()));
      for (const key of ['ArrowDown', 'ArrowRight', 'End', 'd', 'l']) {
        await page.getByLabel(list).press(key);
        await page.keyboard.press('Escape');
      }
      expect(await page.getByLabel(list).count()).toBe(1);
    }
    expect(await app.shown('Before')).toMatchObject({ width: PHOTO.width });
    await app.reload();
  });

  test('a mistake is found past a missing file, and a crop that does not fit is only skipped', async () => {
    const { app } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'crop', width: 4000, height: 3000 }, { op: 'invert' }]);
    expect(await app.step('Crop').textContent()).toContain('Skipped: crop: x + width must be at most 48');
    await app.drop({ 'typo.json': recipeText([{ op: 'lut', table: 'absent', amout: 0.5 }]) });
    await eventually(() => app.messages.textContent()).toContain('typo.json: step 1: lut: unknown parameter "amout"');
    expectPixels(await app.shown(), invert.reference(IMAGE));
  });
}
