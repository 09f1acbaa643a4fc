import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { fromPixels } from '../reference/image.js';
import { brightness, invert } from '../reference/operations/color.js';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { expectPixels } from '../support/expectations.js';
import { writeGif } from '../support/gif.js';
import { noise, paint } from '../support/images.js';
import { encoded, numberedY4m, numberOfGray } from '../support/videos.js';
import { DIMMER, NEGATIVE, openShader, PHOTO_FILE } from './fixtures.js';
import { decoded, eventually, pngOf, runExported, unzipped } from './support.js';

const FRAME_COUNT = 4;
const GIF = writeGif({
  width: 24,
  height: 16,
  palette: Array.from({ length: 64 }, (_, i) => [4 * i, 255 - 4 * i, (37 * i) % 256]),
  frames: Array.from({ length: FRAME_COUNT }, (_, frame) => ({
    ...{ width: 24, height: 16, delayMs: 50 },
    indices: Array.from({ length: 24 * 16 }, (_, i) => (i + 17 * frame) % 64),
  })),
});
const INPUTS = { 'negative.cube': NEGATIVE, 'badge,x=1.png': await pngOf(noise(9, 7, { seed: 2 })) };

/** Its image is the picture itself. */
const BLENDER = `@range(0, 1) var<uniform> gain: f32 = 0.5; var other: texture_2d<f32>;
fn pixel(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(mix(color.rgb, textureLoad(other, position, 0).rgb, gain), color.a);
}`;

const STEPS = [
  { op: 'lut', table: 'negative.cube', amount: 0.8 },
  { op: 'composite', image: 'badge,x=1.png', x: -2, y: 3, opacity: 0.5 },
  { op: 'underMask', linear: [0, 0, 1, 1], steps: [{ op: 'sepia' }, { op: 'lut', table: 'negative.cube' }] },
  { op: 'crop', x: 2, width: 30, height: 12 },
  { op: 'lut', table: 'absent' },
  { op: 'gaussianBlur', sigma: 1.5 },
  { op: 'exposure', stops: -0.5 },
  { op: 'rotate', degrees: 90 },
];

/** A random state of each kind: a still or a later frame, with and without a shader. */
const STATES = [undefined, BLENDER].flatMap((shader, i) =>
  [fc.constant(undefined), fc.integer({ min: 1, max: FRAME_COUNT - 1 })].flatMap((frame, j) => {
    const steps = fc.shuffledSubarray(STEPS, { minLength: 5 });
    const state = fc.record({ frame, steps, off: fc.nat(STEPS.length), shader: fc.constant(shader) });
    return fc.sample(state, { seed: 1 + 2 * i + j, numRuns: 1, unbiased: true });
  }),
);

async function openDialog(app) {
  await app.page.keyboard.press('Control+s');
  await app.page.getByRole('dialog', { name: 'Export' }).waitFor();
}

async function textOf(app, kind) {
  await app.page.getByRole('radio', { name: kind }).check();
  return app.page.getByRole('region', { name: 'Code' }).textContent();
}

const notesOf = (app) => app.page.getByRole('list', { name: 'Notes' }).getByRole('listitem').allTextContents();

/** Saves the picture, and runs the command and the code in a folder that has only what the dialog gave. Gives the files. */
async function exportEveryWay(app, format) {
  const cwd = temporaryFolder();
  if (format) await app.page.getByRole('combobox', { name: 'Format' }).selectOption(format);
  const picture = await app.download('Save picture', temporaryFolder());
  const [command, code] = [await textOf(app, 'Command'), await textOf(app, 'TypeScript')];
  for (const name of await app.page.locator('dialog[open] .files button').allTextContents()) {
    await app.download(name, cwd, app.page.getByRole('dialog'));
  }
  return {
    cwd,
    files: { picture: picture.bytes, ...(await runExported({ command, code }, cwd, basename(picture.path))) },
  };
}

export function exportTests(session) {
  test('whatever is on screen, the exported picture, command, recipe and code agree', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, STEPS.slice(0, 2));
    await app.drop(INPUTS);
    await app.messages.getByText('went to the step').waitFor();
    let allSkipped = 0;
    for (const state of STATES) {
      const { frame, off, shader } = state;
      // The equals sign would split the flag, so the playground has given the file another name.
      const steps = JSON.parse(JSON.stringify(state.steps).replace('x=1', 'x_1'));
      const [name, bytes] = frame ? ['clip.gif', GIF] : ['photo.png', PHOTO_FILE];
      await app.load(name, bytes, steps);
      if (frame) await app.tab.getByRole('slider', { name: 'Frame' }).fill(`${frame}`);
      if (off < steps.length) await app.tab.getByRole('switch', { name: /^Use / }).nth(off).uncheck();
      const skipped = await app.tab.getByText(/^Skipped/).count();
      if (shader) {
        await app.drop({ 'fx.wgsl': shader });
        await app.tab.getByText(name).waitFor();
        await app.tab.getByRole('slider', { name: 'Gain' }).fill('0.25');
      }
      const shown = fromPixels(await app.shown());

      await openDialog(app);
      expect(await notesOf(app)).toHaveLength(skipped + Number(off < steps.length));
      const { cwd, files } = await exportEveryWay(app, 'PNG');
      if (!shader) {
        writeFileSync(join(cwd, 'look.json'), await textOf(app, 'Recipe'));
        const inputs = ['negative.cube', 'badge,x_1.png'].flatMap((it) => ['--input', `${it}=${it}`]);
        const args = [name, ...(frame ? ['--frames', `${frame}`] : []), '--recipe', 'look.json', ...inputs];
        const run = runKiln(['apply', ...args, '-o', '-', '--format', 'png'], { cwd });
        expect(run, run.stderr).toMatchObject({ status: 0 });
        files.recipe = run.bytes;
      }
      await page.keyboard.press('Escape');
      for (const file of Object.values(files)) expectPixels(await decoded(file), shown);
      allSkipped += skipped;
    }
    expect(allSkipped).toBeGreaterThan(1);
  });

  test('a large photo is edited as a reduced copy, and is whole at 1:1 and in its export', async () => {
    const { app, page } = session;
    const stripes = paint(1800, 1200, (x) => [x % 2, 0.2, 0.2, 1]);
    await app.load('large.png', await pngOf(stripes), [{ op: 'invert' }]);
    await app.button('Run every pass again').click();
    await eventually(() => app.tab.getByRole('region', { name: 'Passes' }).textContent()).toContain('resize');
    await openDialog(app);
    const saved = await decoded((await app.download('Save picture', temporaryFolder())).path);
    await page.keyboard.press('Escape');
    expect(saved).toMatchObject({ width: 1800, height: 1200 });
    for (const { data } of [saved, await app.shown()]) {
      expect([Math.abs(data[0] - data[4]), data[1]]).toEqual([255, 204]);
    }
  });

  test('a video stops for the dialog, and every export is the frame on show', async () => {
    const { app } = session;
    const clip = encoded('clip.mp4', numberedY4m(32, { width: 320, height: 240, tags: 'F10:1' }));
    await app.load('clip.mp4', readFileSync(clip));
    await app.tab.getByRole('slider', { name: 'Frame' }).fill('5');
    await eventually(async () => numberOfGray((await app.shown()).data[1])).toBe(5);
    await app.button('Play', app.tab).click();
    await app.page.waitForFunction(() => document.querySelector('.scrubber input').valueAsNumber > 6);
    await openDialog(app);
    const { files } = await exportEveryWay(app, 'PNG');
    await app.page.keyboard.press('Escape');
    const shown = numberOfGray((await app.shown()).data[1]);
    for (const file of Object.values(files)) expect(numberOfGray((await decoded(file)).data[1])).toBe(shown);
  });

  test('the Shader tab saves every frame of an animation', async () => {
    const { app } = session;
    await app.load('clip.gif', GIF);
    await app.drop({ 'dimmer.wgsl': DIMMER });
    await app.tab.getByRole('slider', { name: 'Gain' }).waitFor();
    await openDialog(app);
    const { files } = await exportEveryWay(app);
    await app.page.keyboard.press('Escape');
    const last = { page: FRAME_COUNT - 1 };
    const expected = brightness.reference(fromPixels(await decoded(GIF, last)), { amount: 0.5 });
    for (const file of Object.values(files)) expectPixels(await decoded(file, last), expected);
  });

  test.each([
    ['Colour wheel', 'wheel.png'],
    ['Pendulums, animated', 'pendulums.gif'],
  ])('the command and code for the sample %j run on the file that the dialog gives', async (title, name) => {
    const { app } = session;
    const crop = { op: 'crop', x: 200, y: 60, width: 180, height: 200 };
    await app.load('photo.png', PHOTO_FILE, [crop, { op: 'flatten' }]);
    await app.page.getByLabel('Samples').selectOption(title);
    await app.tab.getByTitle(name).waitFor();
    const shown = fromPixels(await app.shown());
    await openDialog(app);
    const { files } = await exportEveryWay(app, 'PNG');
    await app.page.keyboard.press('Escape');
    for (const file of Object.values(files)) expectPixels(await decoded(file), shown);
  });

  test('Ctrl+S takes what has just been typed, and says when a shader is broken', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'brightness', amount: 0.5 }]);
    await app.step('Brightness').getByRole('spinbutton').fill('0.25');
    await openDialog(app);
    expect(await textOf(app, 'Recipe')).toContain('"amount": 0.25');
    await page.keyboard.press('Escape');

    await openShader(app);
    const fresh = DIMMER.replace('gain * ', '0.5 * gain * ');
    for (const [text, notes] of [
      [fresh, []],
      [`${fresh} oops`, [expect.stringContaining('does not compile')]],
    ]) {
      await page.getByRole('textbox', { name: 'WGSL' }).fill(text);
      await openDialog(app);
      expect([await page.getByRole('region', { name: 'Code' }).textContent(), await notesOf(app)]).toEqual([
        fresh,
        notes,
      ]);
      await page.keyboard.press('Escape');
    }
  });

  test('exports a folder as a zip file, with no clash of names, and names what it passes over', async () => {
    const { app } = session;
    const folder = join(temporaryFolder(), 'holiday');
    const small = await pngOf(noise(4, 4));
    const contents = { 'a.png': PHOTO_FILE, 'A.bmp': PHOTO_FILE, 'day 2/é\\b.png': PHOTO_FILE, 'moving.gif': GIF };
    for (const [path, content] of Object.entries({
      ...contents,
      'bad.jpg': 'words',
      'small.png': small,
      '.DS_Store': '',
    })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    await app.load('photo.png', PHOTO_FILE, [{ op: 'crop', width: 24, height: 16 }, { op: 'invert' }]);
    await openDialog(app);
    await app.button('Many photos…').click();
    await app.page.getByRole('combobox', { name: 'Format' }).selectOption('PNG');
    const [download] = await Promise.all([
      app.page.waitForEvent('download'),
      app.choose(app.button('Choose a folder'), folder),
    ]);
    expect(download.suggestedFilename()).toBe('holiday-kiln.zip');
    const { 'moving.gif': moving, ...stills } = unzipped(readFileSync(await download.path()));
    expect(Object.keys(stills)).toEqual(['A.png', 'a-2.png', 'day 2/é_b.png']);
    const corner = await decoded(
      await sharp(PHOTO_FILE).extract({ left: 0, top: 0, width: 24, height: 16 }).toBuffer(),
    );
    for (const file of Object.values(stills)) expectPixels(await decoded(file), invert.reference(fromPixels(corner)));
    expect(await sharp(moving).metadata()).toMatchObject({ pages: FRAME_COUNT });
    const dialog = app.page.getByRole('dialog');
    expect(await dialog.getByRole('listitem').allTextContents()).toEqual([
      expect.stringMatching(/^bad\.jpg was passed over: .*not an image/),
      expect.stringMatching(/^small\.png was passed over: .*crop/),
    ]);
    expect(await dialog.getByRole('status').textContent()).toBe('Saved 4 of 6 in holiday-kiln.zip.');

    // A click from here would race the work, so the page makes it as the second photo starts.
    await dialog.getByRole('progressbar', { includeHidden: true }).evaluate((bar) => {
      new MutationObserver(() => bar.value === 1 && bar.nextSibling.click()).observe(bar, { attributes: true });
    });
    await app.choose(app.button('Choose photos'), { '1.png': PHOTO_FILE, '2.png': PHOTO_FILE, '3.png': PHOTO_FILE });
    await eventually(() => dialog.getByRole('status').textContent()).toBe('Cancelled. Nothing was saved.');
    await app.page.keyboard.press('Escape');
  });
}
