import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { ROOT } from '../support/cli.js';
import { launchChromium, openPage, serve } from './chromium.js';

// What the tests' scripts find as globals. Pixels cross to and from a page with their data as a plain list.
const HELPERS = `
  import * as library from '/dist/browser/index.js';
  Object.assign(globalThis, library, {
    imageDataOf: ({ width, height, data }) => new ImageData(Uint8ClampedArray.from(data), width, height),
    plain: ({ width, height, data }) => ({ width, height, data: [...data] }),
    shownOn(canvas) {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
      copy.drawImage(canvas, 0, 0);
      return plain(copy.getImageData(0, 0, canvas.width, canvas.height));
    },
    failureOf: (promise) => promise.then(() => 'no error', (error) => [error.name, error.code, error.message].join(' ')),
  });`;
const PAGE = `<!doctype html><body style="margin: 0"><script type="module">${HELPERS}</script>`;

export function toPage({ width, height, data }) {
  return { width, height, data: [...data] };
}

export function fromPage({ width, height, data }) {
  return { width, height, data: Uint8ClampedArray.from(data) };
}

/**
 * Declares a suite for a Chromium with WebGPU, and for one without. `define` gets the backend that each should give,
 * the `options` that start it (the adapter is a software one, which `auto` passes over), and two ways to open a page:
 * `visit(url)`, and `open()` for one that has the built library, an engine `kiln`, and its `profiles`.
 */
export function describeBrowsers(name, define) {
  for (const backend of ['gpu', 'cpu']) {
    describe(`${name} (${backend === 'gpu' ? 'with' : 'without'} WebGPU)`, () => {
      const options = backend === 'gpu' ? { backend } : {};
      let browser;
      beforeAll(async () => {
        browser = await launchChromium({ webgpu: backend === 'gpu' });
      });
      afterAll(() => browser?.close());

      async function visit(url, context) {
        const page = await openPage(browser, url, context);
        onTestFinished(async () => {
          await page.close();
          expect(page.problems).toEqual([]);
        });
        return page;
      }

      async function open({ pages, isolated, ...context } = {}) {
        const server = await serve(ROOT, { pages: { '/index.html': PAGE, ...pages }, isolated });
        onTestFinished(server.close);
        const page = await visit(server.url, context);
        await page.evaluate(async (options) => {
          globalThis.profiles = [];
          globalThis.kiln = await createEngine({ ...options, profile: (profile) => profiles.push(profile) });
        }, options);
        return page;
      }

      define({ backend, options, open, visit });
    });
  }
}
