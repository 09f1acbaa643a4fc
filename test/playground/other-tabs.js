import { expect, test } from 'vitest';
import { brightness, invert } from '../reference/operations/color.js';
import { temporaryFolder } from '../support/cli.js';
import { expectPixels } from '../support/expectations.js';
import { flat } from '../support/images.js';
import { DIMMER, IMAGE, openShader, PHOTO_FILE } from './fixtures.js';
import { decoded, eventually, pngOf } from './support.js';

const WEIGHING = `var<uniform> weights: array<f32, 2>; var other: texture_2d<f32>;
fn pixel(color: vec4f, position: vec2i) -> vec4f {
  return vec4f(weights[0] * color.rgb + weights[1] * textureLoad(other, position, 0).rgb, color.a);
}`;

const timelineOf = (page) => page.getByRole('region', { name: 'Timeline' }).textContent();

export function shaderTests(session) {
  test('runs a pixel function with its slider, and a mistake is shown at its line', async () => {
    const { app, page } = session;
    await openShader(app);
    await app.tab.getByRole('slider', { name: 'Gain' }).fill('0.25');
    const expected = brightness.reference(invert.reference(IMAGE), { amount: 0.25 });
    expectPixels(await app.shown(), expected);

    await page
      .getByRole('textbox', { name: 'WGSL' })
      .fill(DIMMER.replace('color.rgb, color.a);', 'colour.rgb, color.a); // <img src=x>'));
    await app.button('Line 3:23').click();
    expect(await page.locator('.verdict').textContent()).toContain("unresolved value 'colour'");
    expect(await page.locator('.faulty').textContent()).toMatch(/colour.*<img src=x>$/);
    expect(
      await page.getByRole('textbox', { name: 'WGSL' }).evaluate((it) => it.value.slice(it.selectionStart)),
    ).toMatch(/^colour/);
    expectPixels(await app.shown(), expected);

    await app.button('Export', app.tab).click();
    expectPixels(await decoded((await app.download('Save picture', temporaryFolder())).path), expected);
    await page.getByRole('radio', { name: 'Command' }).check();
    expect(await page.getByRole('region', { name: 'Code' }).textContent()).toContain('--shader shader.wgsl,gain=0.25');
    await page.keyboard.press('Escape');
  });

  test.each(['Halftone', 'Duotone', 'Ripple', 'Swirl'])('the example %s compiles', async (title) => {
    const { app, page } = session;
    await app.goTo('Shader');
    await page.getByLabel('Examples').selectOption(title);
    const slider = { Halftone: 'Pitch', Duotone: 'Shadow z', Ripple: 'Reach', Swirl: 'Angle' }[title];
    await app.tab.getByRole('slider', { name: slider }).waitFor();
    expect(await page.locator('.verdict').textContent()).toMatch(/^Compiled/);
  });
}

export function shaderControlTests(session) {
  test('gives a shader an image and a list', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'invert' }]);
    await app.drop({ 'weigh.wgsl': WEIGHING });
    await app.tab.getByLabel('Weights').fill('0 0.5');
    await page.keyboard.press('Tab');
    expectPixels(await app.shown(), brightness.reference(IMAGE, { amount: 0.5 }));
    await app.choose(app.tab.getByText('photo.png'), { 'black.png': await pngOf(flat(1, 1, [0, 0, 0, 255])) });
    await app.tab.getByText('black.png').waitFor();
    expectPixels(await app.shown(), brightness.reference(IMAGE, { amount: 0 }));
    await app.button('Export', app.tab).click();
    await page.getByRole('radio', { name: 'Command' }).check();
    expect(await page.getByRole('region', { name: 'Code' }).textContent()).toContain(
      'shader.wgsl,weights=0,0.5,other=black.png',
    );
    await page.keyboard.press('Escape');
  });

  test.each(['>= 0', '> 3'])('a loop that never ends where x %s gives way to the next edit', async (condition) => {
    const { app, page } = session;
    await openShader(app);
    const editor = page.getByRole('textbox', { name: 'WGSL' });
    await editor.fill(DIMMER.replace('return', `while (position.x ${condition}) {} return`));
    await page.locator('.tab.shader.busy').waitFor();
    await editor.fill(DIMMER.replace('gain * ', '').replaceAll('gain', 'other'));
    await app.tab.getByRole('slider', { name: 'Other' }).waitFor();
    expectPixels(await app.shown(), invert.reference(IMAGE));
  });
}

export function deviceTests(session) {
  test('a lost device shows a message, and the particles, the steps and the picture come back', async () => {
    const { app, page } = session;
    await app.load('photo.png', PHOTO_FILE, [{ op: 'invert' }]);
    await app.goTo('Scene');
    await page.getByLabel('Count').selectOption('1,000');
    await eventually(() => timelineOf(page)).toMatch(/host.*glow.*heat_map/);
    // The new device then has less to compile.
    await page.getByRole('radio', { name: 'Heat map' }).check();
    await app.button('Play', app.tab).click();
    await app.tab.getByText('frames a second').waitFor();
    await page.evaluate(() => devices.at(-1).destroy());
    const says = (text) => app.messages.getByText(text).waitFor();
    await Promise.all([says(/lost.*a new device/), says('The particles were lost')]);
    await app.button('Pause', app.tab).click();
    expect((await app.pixelsOf('Particles')).width).toBeGreaterThan(100);
    await app.goTo('Edit');
    expectPixels(await app.shown(), invert.reference(IMAGE));
  });
}

export function sceneTests(session) {
  test('moves the particles, draws the same in both layouts, and times the passes', async () => {
    const { app, page } = session;
    const picture = async () => Buffer.from((await app.pixelsOf('Particles')).data);
    const timeline = () => timelineOf(page);
    await app.goTo('Scene');
    const first = await picture();
    await app.button('Play', app.tab).click();
    await eventually(timeline).toMatch(/host.*step.*glow.*heat_map/);
    await app.button('Pause', app.tab).click();
    const moved = await picture();
    expect(moved.equals(first)).toBe(false);

    await page.getByRole('radio', { name: 'Struct of arrays' }).check();
    expect((await picture()).equals(moved)).toBe(true);
    await page.getByRole('radio', { name: 'Heat map' }).check();
    const heat = await picture();
    expect(heat.equals(moved)).toBe(false);
    expect(await timeline()).not.toContain('glow');
    await page.getByLabel('Count').selectOption('1,000');
    expect((await picture()).equals(heat)).toBe(false);
  });
}
