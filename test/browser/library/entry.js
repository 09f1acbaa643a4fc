import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import sharp from 'sharp';
import * as vite from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import * as nodeEntry from '../../../src/node/index.ts';
import { fromPixels } from '../../reference/image.js';
import { saturate } from '../../reference/operations/color.js';
import { dilate } from '../../reference/operations/neighbourhoods.js';
import { ROOT, temporaryFolder } from '../../support/cli.js';
import { deskPhoto, worstCornerError } from '../../support/desk/photos.js';
import { expectPixels } from '../../support/expectations.js';
import { noise } from '../../support/images.js';
import { serve } from '../chromium.js';
import { fromPage } from '../page-helpers.js';

const SOURCE = noise(24, 16);
// A dilation is exact, so the two steps are held to the accuracy of one.
const DILATED = dilate.reference(fromPixels(SOURCE), { radius: 1, border: 'clamp' });
const EXPECTED = saturate.reference(DILATED, { amount: 0.5 });
const PNG = await sharp(SOURCE.data, { raw: { width: 24, height: 16, channels: 4 } })
  .png()
  .toBuffer();
const PAGE = '<!doctype html><script type="module" src="./main.js"></script>';

/** A module that opens, filters and draws, in a page or a worker. The large image is there to start the CPU's workers. */
function application(specifier, options) {
  return `
    import { createEngine } from '${specifier}';
    async function main() {
      const kiln = await createEngine(${JSON.stringify(options)});
      const canvas = new OffscreenCanvas(24, 16);
      await (await kiln.open(location.origin + '/photo.png')).dilate(1).saturate(0.5).draw(canvas);
      const side = kiln.backend === 'cpu' ? 700 : 1;
      const large = kiln.fromPixels({ width: side, height: side, data: new Uint8Array(4 * side * side).fill(99) });
      // A flip has code that comes with the CPU backend, which a bundler must not drop.
      const turned = side > 1 ? large.flip('horizontal') : large;
      const isFlat = (await turned.dilate(1).dilate(1).dilate(1).pixels()).data.every((value) => value === 99);
      const copy = new OffscreenCanvas(24, 16).getContext('2d');
      copy.drawImage(canvas, 0, 0);
      const shown = { width: 24, height: 16, data: [...copy.getImageData(0, 0, 24, 16).data] };
      return { backend: kiln.backend, isolated: crossOriginIsolated, isFlat, shown };
    }
    globalThis.outcome = main();
    if (!globalThis.document) outcome.then(postMessage, (error) => postMessage(error.message));`;
}

/** A project that has installed the package, and none of the libraries that only Node needs. */
function project(options) {
  const folder = temporaryFolder();
  for (const part of ['package.json', 'dist/browser']) {
    cpSync(join(ROOT, part), join(folder, 'node_modules/kiln-gpu', part), { recursive: true });
  }
  const files = {
    'package.json': '{}',
    'index.html': PAGE,
    'main.js': application('kiln-gpu', options),
    'photo.png': PNG,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

async function served(folder, { pages, isolated } = {}) {
  const server = await serve(folder, { pages: { '/index.html': PAGE, '/photo.png': PNG, ...pages }, isolated });
  onTestFinished(server.close);
  return server.url;
}

/** WebAssembly is left out of the count, and a page that has a GPU never loads it. */
function gzippedBytes(folder, paths) {
  const ours = [...new Set(paths)].filter((path) => !path.includes('/wasm-'));
  return ours.reduce((total, path) => total + gzipSync(readFileSync(join(folder, path))).length, 0);
}

/** Each gives the address of the application. */
const BUNDLERS = {
  async esbuild(folder) {
    const outdir = join(folder, 'out');
    const { warnings } = await esbuild.build({ entryPoints: [join(folder, 'main.js')], bundle: true, outdir });
    expect(warnings).toEqual([]);
    return served(outdir);
  },
  async 'vite build'(root) {
    await vite.build({ root, logLevel: 'error' });
    return served(join(root, 'dist'), { pages: { '/index.html': undefined } });
  },
  async "vite's server"(root) {
    const server = await vite.createServer({ root, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
    onTestFinished(() => server.close());
    return (await server.listen()).resolvedUrls.local[0];
  },
};

export function testEntry({ backend, options, open, visit }) {
  const plainScript = application('/dist/browser/index.js', options);

  function expectOutcome(outcome, isolated = false) {
    expect(outcome).toMatchObject({ backend, isolated, isFlat: true });
    expectPixels(fromPage(outcome.shown), EXPECTED);
  }

  /** Runs the application, and gives the scripts that it loaded. */
  async function scriptsOf(url) {
    const page = await visit(url);
    let workers = 0;
    page.on('worker', () => workers++);
    expectOutcome(await page.evaluate(() => outcome));
    expect(workers + page.workers().length > 0).toBe(backend === 'cpu');
    return page.requested.filter((path) => path.endsWith('.js'));
  }

  test.each(backend === 'cpu' ? ['esbuild', "vite's server"] : [])('works under %s', async (name) => {
    const page = await visit(await BUNDLERS[name](project(options)));
    expectOutcome(await page.evaluate(() => outcome));
  });

  test('works under vite build, which takes no more than the core', async () => {
    const folder = project(options);
    const scripts = await scriptsOf(await BUNDLERS['vite build'](folder));
    const code = scripts.map((path) => readFileSync(join(folder, 'dist', path), 'utf8')).join();
    const [{ summary }] = nodeEntry.listOperations();
    expect([summary, '@radius', 'traceEvents'].filter((it) => code.includes(it))).toEqual([]);
    expect(gzippedBytes(join(folder, 'dist'), scripts)).toBeLessThan(107_000);
  });

  test('works from index.js in a plain module script, which loads no more than the manual says', async () => {
    const loaded = await scriptsOf(await served(ROOT, { pages: { '/main.js': plainScript } }));
    const ours = loaded.filter((path) => path.startsWith('/dist/'));
    expect(gzippedBytes(ROOT, ours)).toBeLessThan(121_500);
  });

  test('works from a plain module script, whose core loads under 100 kB and only what it uses', async () => {
    const pages = { '/main.js': application('/dist/browser/core.js', options) };
    const loaded = (await scriptsOf(await served(ROOT, { pages }))).filter((path) => path.startsWith('/dist/'));
    const sources = loaded.flatMap((path) => JSON.parse(readFileSync(join(ROOT, `${path}.map`), 'utf8')).sources);
    expect(sources.some((path) => path.endsWith('generated/wasm.ts'))).toBe(backend === 'cpu');
    expect(sources.filter((path) => /gif\/|browser\/.*encoding/.test(path))).toEqual([]);
    const bytes = gzippedBytes(ROOT, loaded);
    expect(bytes).toBeGreaterThan(20_000);
    expect(bytes).toBeLessThan(100_000);
  });

  // The CPU backend is the larger by far. A bundler leaves out the exports that are not used, which makes room for saving.
  test.each(backend === 'cpu' ? [false, true] : [])(
    'scans a document with under 200 kB, WebAssembly included (bundled, and saving it: %s)',
    async (isBundled) => {
      const { jpeg, corners } = await deskPhoto(1);
      const main = `
        import { createEngine } from '${isBundled ? 'kiln-gpu' : '/dist/browser/index.js'}';
        import { findDocument, scanPage } from '${isBundled ? 'kiln-gpu/vision' : '/dist/browser/vision.js'}';
        globalThis.outcome = (async () => {
          const photo = await (await createEngine(${JSON.stringify(options)})).open(location.origin + '/desk.jpg');
          const corners = await findDocument(photo);
          const page = scanPage(photo, corners, { mode: 'black-and-white' });
          await page.draw(new OffscreenCanvas(100, 100));
          if (${isBundled}) await page.encode('png');
          return { corners, levels: [...new Set((await page.pixels()).data)].sort() };
        })();`;
      let folder = ROOT;
      if (isBundled) {
        const root = project(options);
        writeFileSync(join(root, 'main.js'), main);
        await vite.build({ root, logLevel: 'error' });
        folder = join(root, 'dist');
      }
      const pages = { '/desk.jpg': jpeg, ...(isBundled ? { '/index.html': undefined } : { '/main.js': main }) };
      const page = await visit(await served(folder, { pages }));
      const found = await page.evaluate(() => outcome);
      expect(worstCornerError(found.corners, corners)).toBeLessThan(3);
      expect(found.levels).toEqual([0, 255]);
      const loaded = [...new Set(page.requested)].filter((path) => /^\/(dist|assets)\//.test(path));
      expect(loaded.some((path) => path.includes('/wasm-'))).toBe(true);
      const bytes = loaded.reduce((total, path) => total + gzipSync(readFileSync(join(folder, path))).length, 0);
      expect(bytes).toBeLessThan(200_000);
    },
  );

  test.each(backend === 'cpu' ? [false, true] : [true])(
    'works in a worker, where cross-origin isolation is %s',
    async (isolated) => {
      const main = `globalThis.outcome = new Promise((resolve) => {
      new Worker('/worker.js', { type: 'module' }).onmessage = ({ data }) => resolve(data);
    });`;
      const page = await visit(
        await served(ROOT, { pages: { '/main.js': main, '/worker.js': plainScript }, isolated }),
      );
      expectOutcome(await page.evaluate(() => outcome), isolated);
    },
  );

  test('exports what Node does, and passes over a software adapter unless the GPU is asked for', async () => {
    const { names, automatic, demanded } = await (await open()).evaluate(async () => ({
      names: Object.keys(library),
      automatic: (await createEngine()).backend,
      demanded: await failureOf(createEngine({ backend: 'gpu' })),
    }));
    expect(Object.keys(nodeEntry)).toEqual(expect.arrayContaining(names));
    expect(names).toEqual(expect.arrayContaining(['createEngine', 'KilnError', 'pixelFunction']));
    expect(automatic).toBe('cpu');
    expect(demanded).toMatch(backend === 'gpu' ? 'no error' : /KilnError no-gpu .* hardware acceleration/);
  });
}
