import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { playGif } from '../reference/animation.js';
import { fromPixels, mapColors, stored } from '../reference/image.js';
import { inRange } from '../reference/operations/arithmetic.js';
import { gaussianBlur } from '../reference/operations/blur.js';
import { brightness, invert, saturate } from '../reference/operations/color.js';
import { dropRegions } from '../reference/operations/masks.js';
import { growingRow } from '../support/animations.js';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { expectPixels } from '../support/expectations.js';
import { writeGif } from '../support/gif.js';
import { audioDigestOf, colorsOf, encoded, numberedY4m, numberOfGray, TONE, upTo } from '../support/videos.js';
import { IMAGE, NEGATIVE, PHOTO_FILE } from './fixtures.js';
import { decoded, eventually } from './support.js';

/** The blur may be a level out, and the saturation after it enlarges that. */
const TWO_STEPS = { tolerance: 2.5 / 255 };

export function editTests(session) {
  test('opens the named file, follows a slider, and exports what the command line makes again', async () => {
    const { app, page, photoPath } = session;
    expectPixels(await app.shown(), IMAGE, { exact: true });
    await app.addStep('gauss');
    await app.addStep('satur');
    await app.settled();
    const slider = app.step('Saturate').getByRole('slider');
    await slider.fill('1.49');
    await slider.press('ArrowRight');
    const blurred = stored(gaussianBlur.reference(IMAGE, { sigma: 3, border: 'clamp' }));
    const expected = saturate.reference(blurred, { amount: 1.5 });
    const shown = await app.pixelsOf('After');
    expectPixels(shown, expected, TWO_STEPS);
    expectPixels(await app.pixelsOf('Before'), IMAGE, { exact: true });

    const passes = app.tab.getByRole('region', { name: 'Passes' });
    expect(await passes.textContent()).toMatch(/saturate.*\d ms/);
    expect(await passes.textContent()).not.toMatch(/blur/i);
    await app.button('Run every pass again').click();
    await eventually(() => passes.textContent()).toMatch(/blur/i);

    const folder = temporaryFolder();
    await page.keyboard.press('Control+s');
    const picture = await decoded((await app.download('Save picture', folder)).path);
    const recipe = await app.download('Download', folder);
    await page.getByRole('radio', { name: 'Command' }).check();
    expect(await page.getByRole('region', { name: 'Code' }).textContent()).toMatch(
      /--gaussian-blur 3 \\\n {2}--saturate 1.5 /,
    );
    await page.keyboard.press('Escape');
    expectPixels(picture, fromPixels(shown));

    const output = join(folder, 'again.png');
    const args = ['apply', photoPath, '--recipe', recipe.path, '--backend', session.backend, '-o', output];
    expect(runKiln(args)).toMatchObject({ status: 0 });
    expectPixels(await decoded(output), fromPixels(picture));
  });

  test('plays and scrubs a video, and saves it with its sound', async () => {
    const { app, page } = session;
    const source = encoded('clip.mp4', numberedY4m(12, { width: 320, height: 240 }), [TONE]);
    await app.load('clip.mp4', readFileSync(source), [{ op: 'invert' }]);
    const track = app.tab.getByLabel('Frame');
    for (const position of ['2', '9', '7']) await track.fill(position);
    await eventually(async () => numberOfGray(255 - (await app.shown()).data[1])).toBe(7);
    expect(await app.tab.locator('.scrubber output').textContent()).toBe('0.28 / 0.48 s');
    await app.button('Play', app.tab).click();
    // It goes round.
    await page.waitForFunction(() => document.querySelector('.scrubber input').valueAsNumber < 7);
    await app.button('Pause', app.tab).click();

    await app.button('Export', app.tab).click();
    const { path } = await app.download('Save video', temporaryFolder());
    await page.keyboard.press('Escape');
    expect(path).toMatch(/clip-kiln\.mp4$/);
    expect(colorsOf(path).map(([, green]) => numberOfGray(255 - green))).toEqual(upTo(12));
    expect(audioDigestOf(path)).toBe(audioDigestOf(source));
  });

  test('says that the camera was refused, and films once it is allowed', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'invert' }]);
    await app.button('Camera').click();
    await eventually(() => app.messages.textContent()).toContain('Cannot use the camera: it was refused');
    expectPixels(await app.shown(), invert.reference(IMAGE));

    await page.context().grantPermissions(['camera']);
    await app.button('Camera').click();
    await app.tab.getByTitle('camera.png').waitFor();
    await app.button('Camera').click();
    expect(await app.button('Camera').getAttribute('aria-pressed')).toBe('false');
    const [before, after] = [await app.shown('Before'), await app.pixelsOf('After')];
    expect(before).toMatchObject({ width: 64, height: 48 });
    expect(before.data.at(-2) - before.data[2]).toBeGreaterThan(200);
    expectPixels(after, invert.reference(fromPixels(before)));
  });
}

/** These do not depend on the backend, and a software GPU paints a page slowly. */
export function controlTests(session) {
  test('scrubs a GIF, and saves every frame of it', async () => {
    const { app, page } = session;
    const gif = growingRow(6);
    await app.load('row.gif', writeGif(gif), [{ op: 'invert' }]);
    await app.tab.getByLabel('Frame').fill('3');
    const frame = fromPixels({ width: 4, height: 1, data: playGif(gif)[3].slice(0, 16) });
    await eventually(async () => (await app.shown()).width).toBe(4);
    expectPixels(await app.shown(), invert.reference(frame));
    await app.button('Play', app.tab).click();
    await eventually(() => app.tab.getByLabel('Frame').inputValue()).not.toBe('3');
    await app.button('Pause', app.tab).click();

    await app.button('Export', app.tab).click();
    const { bytes } = await app.download('Save picture', temporaryFolder());
    await page.keyboard.press('Escape');
    expect(await sharp(bytes).metadata()).toMatchObject({ format: 'gif', pages: 6 });
    const last = fromPixels({ ...gif, data: playGif(gif)[5] });
    expectPixels(await decoded(bytes, { page: 5 }), invert.reference(last));
  });

  test('reorders, switches off, removes and undoes steps, and the histogram follows', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'brightness', amount: 0 }, { op: 'invert' }]);
    const histogram = () => app.tab.getByRole('region', { name: 'Histogram' }).textContent();
    await eventually(histogram).toContain('0.0% low, 100.0% high');
    await app.button('Move up', app.step('Invert')).press('Enter');
    await eventually(histogram).toContain('100.0% low, 0.0% high');
    expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Move up');

    await app.step('Brightness').getByRole('slider').fill('0.5');
    const both = brightness.reference(invert.reference(IMAGE), { amount: 0.5 });
    expectPixels(await app.shown(), both);
    await page.getByLabel('Use Brightness').press('Space');
    expectPixels(await app.pixelsOf('After'), invert.reference(IMAGE));
    await app.button('Remove', app.step('Invert')).click();
    for (const keys of ['Control+z', 'Control+z', 'Control+z', 'Control+Shift+z']) await page.keyboard.press(keys);
    expectPixels(await app.pixelsOf('After'), both);

    await app.step('Invert').getByRole('heading').dragTo(app.step('Brightness'));
    expect(await app.stepNames()).toEqual(['Brightness', 'Invert']);
  });

  test('shows a trail while a video plays, and none after a seek', async () => {
    const { app, page } = session;
    const clip = readFileSync(encoded('trail.mp4', numberedY4m(32, { width: 320, height: 240, tags: 'F2:1' })));
    await app.load('trail.mp4', clip, [{ op: 'blendFrames', amount: 0.99 }]);
    const shownNumber = async () => numberOfGray((await app.shown()).data[1]);
    const track = app.tab.getByRole('slider', { name: 'Frame' });
    await app.button('Play', app.tab).click();
    await page.waitForFunction(() => document.querySelector('.scrubber input').valueAsNumber > 3);
    await app.button('Pause', app.tab).click();
    expect(await shownNumber()).toBeLessThan(Number(await track.inputValue()) - 1);
    await track.fill('30');
    await eventually(shownNumber).toBe(30);
  });

  test('bad files and values show a message, as text, and lose nothing', async () => {
    const { app } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'brightness', amount: 0.5 }]);
    for (const [name, content, message] of [
      ['<img src=x>.png', 'words', '<img src=x>.png is not an image'],
      ['cut.png', PHOTO_FILE.subarray(0, 40), 'cut.png is damaged'],
      ['a.json', '{ "version": 1,\n <b>', 'a.json: line 2'],
      ['b.json', '{ "version": 1, "steps": [{ "op": "invert" }, { "op": "blur" }] }', 'b.json: step 2: unknown'],
      ['c.json', '{ "version": 1, "steps": [{ "op": "gamma", "gamma": -1 }] }', 'c.json: step 1: gamma'],
      ['d.cube', 'words', 'd.cube'],
    ]) {
      await app.drop({ [name]: content });
      await eventually(() => app.messages.textContent()).toContain(message);
    }
    const amount = app.step('Brightness').getByRole('spinbutton');
    await amount.fill('-3');
    await amount.press('Enter');
    expect(await app.step('Brightness').getByRole('alert').textContent()).toContain('got -3');
    expect(await amount.inputValue()).toBe('0.5');
    expect(await app.stepNames()).toEqual(['Brightness']);
    expectPixels(await app.shown(), brightness.reference(IMAGE, { amount: 0.5 }));
  });

  test('slides a hue in degrees, and takes an optional file away again', async () => {
    const { app } = session;
    const range = { min: [0.2, 0, 0], max: [1, 1, 1] };
    await app.load('photo.png', PHOTO_FILE, [
      { op: 'inRange', ...range },
      { op: 'mix', image: 'other', mask: 'cover' },
    ]);
    await app.step('In range').getByLabel('Space').selectOption('hsv');
    await app.step('In range').getByRole('slider', { name: 'Max x' }).fill('200');
    const marked = inRange.reference(IMAGE, { ...range, max: [200, 1, 1], space: 'hsv' });
    expectPixels(await app.shown(), marked);

    const mix = app.step('Mix');
    await app.choose(mix.getByLabel('Image'), { 'again.png': PHOTO_FILE });
    await mix.getByText('choose a file for its mask').waitFor();
    await mix.getByRole('button', { name: 'Clear Mask' }).click();
    expectPixels(await app.shown(), IMAGE);
  });

  test('offers a number that has two values as a choice', async () => {
    const { app } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'dropRegions', minArea: 9 }]);
    await app.step('Drop regions').getByLabel('Connectivity').selectOption('4');
    expectPixels(await app.shown(), dropRegions.reference(IMAGE, { minArea: 9, connectivity: 4 }));
  });

  test('asks for the files that a recipe names, and edits a curve from the keyboard', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'lut', table: 'look' }, { op: 'curves' }]);
    expect(await app.step('LUT').getByRole('alert').textContent()).toContain('choose a file');
    await app.choose(app.step('LUT').getByLabel('Table'), { 'negative.cube': NEGATIVE });
    await app.step('LUT').getByText('negative.cube').waitFor();
    await page.getByLabel('Point 2').focus();
    for (let i = 0; i < 5; i++) await page.keyboard.press('ArrowDown');
    expectPixels(
      await app.shown(),
      mapColors(IMAGE, (color) => color.map((value) => 0.95 * (1 - value))),
    );
  });
}
