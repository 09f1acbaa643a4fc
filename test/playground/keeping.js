import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fromPixels } from '../reference/image.js';
import { brightness, invert } from '../reference/operations/color.js';
import { temporaryFolder } from '../support/cli.js';
import { expectPixels } from '../support/expectations.js';
import { flat } from '../support/images.js';
import { DIMMER, IMAGE, NEGATIVE, openShader, PHOTO, PHOTO_FILE } from './fixtures.js';
import { eventually, pngOf, recipeText } from './support.js';

/** What the first release left in local storage. Never change it. */
const RELEASE_STORAGE = JSON.parse(
  readFileSync(new URL('../fixtures/version-1/playground-storage.json', import.meta.url)),
);

const MIXER = `var other: texture_2d<f32>;
fn pixel(color: vec4f, position: vec2i) -> vec4f { return (color + textureLoad(other, position, 0)) / 2; }`;

function written(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

const editorOf = (app) => app.page.getByRole('textbox', { name: 'WGSL' });
const gainOf = (app) => app.tab.getByRole('spinbutton', { name: 'Gain' });

/** The picture goes to the store after it is on show. */
const pictureIsKept = (app) =>
  app.page.waitForFunction(() => JSON.parse(sessionStorage['kiln-steps']).work.picture?.fingerprint);

async function takeEarlier(app, summary) {
  await app.button('Earlier work').click();
  await app.page.getByRole('dialog').getByRole('button', { name: summary }).click();
}

export function keepingTests(session) {
  test('a reload keeps the edits to a named recipe, and a new tab that opens it afresh loses none', async () => {
    const { openTab } = await session.visit(written('look.json', recipeText([{ op: 'invert' }])));
    const app = await openTab();
    await app.addStep('sepia');
    await app.drop({ 'photo.png': PHOTO_FILE });
    await pictureIsKept(app);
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
    await app.drop({ 'photo.png': PHOTO_FILE });
    await pictureIsKept(app);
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
    await app.drop({ 'photo.png': PHOTO_FILE });
    await pictureIsKept(app);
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
    await pictureIsKept(second);

    await first.toFront();
    await first.reload();
    await first.step('Contrast').getByRole('slider').fill('1.5');
    await first.addStep('invert');
    await first.drop({ 'photo.png': PHOTO_FILE });
    await eventually(() => first.stepNames()).toEqual(['Contrast', 'Invert']);
    await second.toFront();
    await second.reload();
    expect(await second.stepNames()).toEqual(['Sepia']);
    await first.page.close();
    await second.button('Clear').click();
    await takeEarlier(second, /^Contrast, Invert/);
    await takeEarlier(second, /^Sepia/);
    expect(await second.stepNames()).toEqual(['Sepia']);
  });

  test("the picture and every input come back, and another tab's file of the same name is not taken for one", async () => {
    const { openTab } = await session.visit(written('photo.png', PHOTO_FILE));
    const [black, white] = await Promise.all([0, 255].map((it) => pngOf(flat(48, 32, [it, it, it, 255]))));
    const held = [
      { op: 'mix', image: 'other.png', amount: 0.5 },
      { op: 'lut', table: 'film' },
    ];
    const first = await openTab();
    const second = await openTab();
    await first.toFront();
    await first.load('mine.png', PHOTO_FILE, [{ op: 'underMask', image: 'cover', steps: held }]);
    await first.drop({ 'cover.png': white, 'film.cube': NEGATIVE, 'other.png': black, 'mix.wgsl': MIXER });
    await first.choose(first.tab.getByLabel('Other'), { 'white.png': white });
    await first.tab.getByText('white.png').waitFor();
    await pictureIsKept(first);
    await first.reload();
    const edited = invert.reference(brightness.reference(IMAGE, { amount: 0.5 }));
    expectPixels(await first.shown(), invert.reference(brightness.reference(IMAGE, { amount: 0.25 })));
    await first.goTo('Edit');
    expectPixels(await first.shown(), edited);
    expect(await first.tab.getByTitle('mine.png').count()).toBe(1);

    await second.toFront();
    await second.load('photo.png', PHOTO_FILE, [{ op: 'mix', image: 'other.png' }]);
    await second.drop({ 'other.png': white });
    await second.messages.getByText('went to the step').waitFor();
    await takeEarlier(second, /^Under mask/);
    await second.step('Under mask').getByText('other-2.png').waitFor();
    expectPixels(await second.shown(), edited);
  });

  test('Forget files drops the picture and the inputs, and keeps the steps', async () => {
    const { openTab } = await session.visit(written('photo.png', PHOTO_FILE));
    const app = await openTab();
    await app.load('mine.png', PHOTO_FILE, [{ op: 'lut', table: 'film' }]);
    await app.drop({ 'film.cube': NEGATIVE });
    await app.step('LUT').getByText('film.cube').waitFor();
    await app.page.waitForFunction(() => JSON.parse(sessionStorage['kiln-steps']).work.picture?.name === 'mine.png');
    await pictureIsKept(app);
    await takeEarlier(app, 'Forget files');
    await app.messages.getByText('has forgotten your files').waitFor();
    await app.reload();
    expect(await app.messages.textContent()).toContain('The browser has not kept mine.png');
    expect(await app.step('LUT').textContent()).toContain('choose a file for its table');
  });

  test('a named photo has the steps that were made on it, and none from another picture', async () => {
    const { openTab } = await session.visit(written('photo.png', PHOTO_FILE));
    const first = await openTab();
    await first.addStep('sepia');
    const second = await openTab();
    expect(await second.stepNames()).toEqual(['Sepia']);
    await second.drop({ 'another.png': PHOTO_FILE });
    await second.tab.getByTitle('another.png').waitFor();
    const third = await openTab();
    expect(await third.stepNames()).toEqual([]);
    await third.button('Undo').click();
    expect(await third.stepNames()).toEqual(['Sepia']);
  });

  test('works on with storage that is damaged and full, and says what it cannot keep', async () => {
    const { context, openTab } = await session.visit(written('photo.png', PHOTO_FILE));
    const steps = [
      { op: 'curves', values: { points: 5 } },
      { op: 'underMask', values: { steps: [null], linear: null } },
      { op: 'warp', values: { matrix: [1, 2] } },
      { op: 'lut', values: { table: 'film.cube' } },
      { op: 'invert' },
    ];
    const inputs = { 'film.cube': { kind: 'lut', fingerprint: '1-2' } };
    const stored = {
      'kiln-steps': '{ oops',
      'kiln-steps:1': 'null',
      'kiln-steps:2': JSON.stringify({ savedAt: 2, work: { steps: [null] } }),
      'kiln-steps:3': JSON.stringify({ savedAt: 1, work: { steps, inputs } }),
      'kiln-shader:1': JSON.stringify({ work: { text: DIMMER, settings: { gain: null } } }),
    };
    await context.addInitScript((stored) => {
      if (!location.host) return;
      Object.assign(localStorage, stored);
      const refuse = () => {
        throw new DOMException('full', 'QuotaExceededError');
      };
      Storage.prototype.setItem = IDBObjectStore.prototype.put = refuse;
    }, stored);
    const app = await openTab();
    expect(await app.messages.textContent()).toContain('The browser will not store your work');
    expect(await app.stepNames()).toEqual(['Curves', 'Under mask', 'Warp', 'LUT', 'Invert']);
    expectPixels(await app.shown(), invert.reference(IMAGE));
    await app.button('Remove', app.step('Curves')).click();
    await app.drop({ 'film.cube': NEGATIVE });
    await app.step('LUT').getByText('choose a file').waitFor({ state: 'hidden' });
    expectPixels(await app.shown(), IMAGE);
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
