import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium, openPage, serve } from '../browser/chromium.js';
import { brightness, invert } from '../reference/operations/color.js';
import { ROOT } from '../support/cli.js';
import { expectPixels } from '../support/expectations.js';
import { controlTests, editTests } from './edit-tab.js';
import { IMAGE, openShader, PHOTO_FILE } from './fixtures.js';
import { deviceTests, sceneTests, shaderControlTests, shaderTests } from './other-tabs.js';
import { eventually, Playground, startPlay } from './support.js';

/** With less motion, nothing plays until it is asked to. */
const STILL = { reducedMotion: 'reduce' };
/** One of each layout. The software GPU, which paints all of the page, gets the small one. */
const VIEWPORTS = { gpu: { width: 380, height: 480 }, cpu: { width: 800, height: 640 } };

/** Flags for a camera that films one small frame, in which the light grows from corner to corner. */
function fakeCamera(folder) {
  const path = join(folder, 'camera.y4m');
  const luma = Buffer.from(Array.from({ length: 64 * 48 }, (_, i) => 16 + (i >> 4)));
  const header = Buffer.from('YUV4MPEG2 W64 H48 F5:1 Ip A1:1 C420jpeg\nFRAME\n');
  writeFileSync(path, Buffer.concat([header, luma, Buffer.alloc(luma.length / 2, 128)]));
  return ['--use-fake-device-for-media-stream', `--use-file-for-fake-video-capture=${path}`];
}

function recordDevices() {
  globalThis.devices = [];
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    devices.push(await requestDevice.call(this, descriptor));
    return devices.at(-1);
  };
}

/** The tests of a suite share one page, and so its compiled pipelines. */
function describePlayground(backend, define) {
  describe(`the playground ${backend === 'gpu' ? 'with' : 'without'} WebGPU`, () => {
    const session = { backend };
    const origins = new Set();
    let folder;
    let server;
    beforeAll(async () => {
      folder = mkdtempSync(join(tmpdir(), 'kiln-test-'));
      session.photoPath = join(folder, 'named &amp; 100%.png');
      writeFileSync(session.photoPath, PHOTO_FILE);
      // The adapter is a software one, which `auto` passes over.
      server = await startPlay([session.photoPath, ...(backend === 'gpu' ? ['--backend', 'gpu'] : [])]);
      session.browser = await launchChromium({ webgpu: backend === 'gpu', args: fakeCamera(folder) });
      const page = await openPage(session.browser, 'about:blank', { ...STILL, viewport: VIEWPORTS[backend] });
      page.setDefaultTimeout(60_000);
      page.on('request', (request) => origins.add(`${request.method()} ${new URL(request.url()).origin}`));
      if (backend === 'gpu') await page.addInitScript(recordDevices);
      await page.goto(server.url.href);
      Object.assign(session, { page, app: new Playground(page) });
      expect(await page.locator('.device b').textContent()).toBe(backend.toUpperCase());
    });
    afterEach(() => {
      expect(session.page.problems.splice(0)).toEqual([]);
      expect([...origins]).toEqual([`GET ${server.url.origin}`]);
    });
    afterAll(async () => {
      server?.stop();
      await session.browser?.close();
      rmSync(folder, { recursive: true, force: true });
    });
    editTests(session);
    shaderTests(session);
    define(session);
  });
}

describePlayground('gpu', (session) => {
  deviceTests(session);

  test('goes on with the CPU where a lost GPU cannot be replaced', async () => {
    const { app, page } = session;
    // Then `auto` takes the adapter for hardware.
    await page.addInitScript(() =>
      Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { value: false }),
    );
    await page.goto(new URL('/', page.url()).href);
    await openShader(app);
    await app.settled();
    await page.evaluate(() => {
      navigator.gpu.requestAdapter = async () => null;
      devices.at(-1).destroy();
    });
    await eventually(() => app.messages.textContent()).toContain('going on with the CPU');
    for (const [name, amount] of Object.entries({ Shader: 0.5, Edit: 1 })) {
      await app.goTo(name);
      expectPixels(await app.shown(), brightness.reference(invert.reference(IMAGE), { amount }));
    }
    expect(await page.locator('.device b').textContent()).toBe('CPU');
    expect(await app.messages.getByRole('alert').allTextContents()).toEqual([]);
  });
});

describePlayground('cpu', (session) => {
  controlTests(session);
  shaderControlTests(session);
  sceneTests(session);

  test('works as a static site under any path, and keeps its sample and its steps over a reload', async () => {
    const site = await serve(join(ROOT, 'dist'));
    const viewport = { width: 380, height: 700 };
    const page = await openPage(session.browser, `${site.url}/playground/`, { ...STILL, viewport });
    onTestFinished(() => Promise.all([page.close(), site.close()]));
    const app = new Playground(page);
    await app.settled();
    await page.getByLabel('Samples').selectOption('Pendulums, animated');
    await app.tab.getByTitle('pendulums.gif').waitFor();
    await app.button('Clear').click();
    await app.addStep('sepia');
    await app.reload();
    expect([await app.stepNames(), await app.tab.getByTitle('pendulums.gif').count()]).toEqual([['Sepia'], 1]);

    await page.getByRole('tab', { selected: true }).press('ArrowRight');
    expect(await app.tab.getAttribute('aria-label')).toBe('Shader');
    await app.settled();
    expect(page.problems).toEqual([]);
    expect(page.requested.filter((path) => path.startsWith('/') && !path.startsWith('/playground/'))).toEqual([]);
  });
});
