import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { ROOT } from '../../support/cli.js';
import { launchChromium, openPage, serve } from '../chromium.js';
import { PAGE_HELPERS } from '../page-helpers.js';

const PAGE = `<!doctype html><body style="margin: 0"><script type="module">${PAGE_HELPERS}</script>`;

/**
 * Declares a suite for a Chromium with WebGPU, and for one without. `define` gets the backend that each should give,
 * the `options` that start it (the adapter is a software one, which `auto` passes over), and two ways to open a page:
 * `visit(url)`, and `open()` for one that has the built library, an engine `kiln`, and its `profiles`. Tests share
 * that page, which is 100 pixels square at a pixel ratio of 2.
 */
export function describeBrowsers(name, define) {
  for (const backend of ['gpu', 'cpu']) {
    describe(`${name} (${backend === 'gpu' ? 'with' : 'without'} WebGPU)`, () => {
      const options = backend === 'gpu' ? { backend } : {};
      const servers = [];
      let browser;
      let shared;
      beforeAll(async () => {
        browser = await launchChromium({ webgpu: backend === 'gpu' });
      });
      afterAll(() => Promise.all([browser, ...servers].map((it) => it?.close())));

      function watched(page, closes) {
        onTestFinished(async () => {
          if (closes) await page.close();
          expect(page.problems.splice(0)).toEqual([]);
        });
        return page;
      }

      async function start({ pages, isolated, ...context }) {
        servers.push(await serve(ROOT, { pages: { '/index.html': PAGE, ...pages }, isolated }));
        const page = await openPage(browser, servers.at(-1).url, context);
        await page.evaluate(async (options) => {
          globalThis.profiles = [];
          globalThis.kiln = await createEngine({ ...options, profile: (profile) => profiles.push(profile) });
        }, options);
        return page;
      }

      /** `own` asks for a page of the test's own, with options for `serve` and for the browser's context. */
      async function open(own) {
        if (own) return watched(await start(own), true);
        shared ??= await start({ deviceScaleFactor: 2, viewport: { width: 100, height: 100 } });
        await shared.evaluate(() => profiles.splice(0) && document.body.replaceChildren());
        return watched(shared, false);
      }

      const visit = async (url) => watched(await openPage(browser, url), true);
      define({ backend, options, open, visit });
    });
  }
}
