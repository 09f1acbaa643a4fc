import { describe, expect, test } from 'vitest';
import { testSvg } from '../../api/painting/svg-suite.js';
import { testText } from '../../api/painting/text-suite.js';
import { gradientImage } from '../../reference/gradient.js';
import { drawShapes } from '../../reference/operations/shapes.js';
import { expectPixels } from '../../support/expectations.js';
import { fromPage } from '../page-helpers.js';

/** Runs in the page. Bytes cross as Base64, which is far quicker than a list. */
async function paintInPage({ method, input, options }) {
  const bytesOf = (it) => (it?.base64 === undefined ? it : Uint8Array.from(atob(it.base64), (it) => it.charCodeAt(0)));
  if (options?.fontFile) options.fontFile = bytesOf(options.fontFile);
  const warnings = [];
  const own = await createEngine({ backend: 'cpu', threads: 1, onWarning: (it) => warnings.push(it) });
  try {
    const { width, height, data } = await (await own[method](bytesOf(input), options)).pixels();
    return { width, height, warnings, base64: btoa(Array.from(data, (it) => String.fromCharCode(it)).join('')) };
  } catch ({ name, code, message }) {
    return { error: { name, code, message } };
  } finally {
    await own.dispose();
  }
}

export function testPainting({ backend, open }) {
  test('a gradient and shapes load their kernels with the first result', async () => {
    const [size, parameters] = [{ width: 40, height: 24 }, drawShapes.cases[0]];
    const paint = async ([size, parameters]) => {
      const image = kiln.fromGradient(['red', '#00f8'], size).drawShapes(parameters);
      return { kind: image.node.kind, pixels: plain(await image.pixels()) };
    };
    const { kind, pixels } = await (await open({})).evaluate(paint, [size, parameters]);
    const stops = [
      [[1, 0, 0, 1], 0],
      [[0, 0, 1, 8 / 15], 1],
    ];
    expect(kind).toBe('deferred');
    expectPixels(fromPage(pixels), drawShapes.reference(gradientImage(stops, size), parameters));
  });

  // The canvas does the rest, whatever the backend.
  if (backend === 'cpu') testCanvasPainting(open);
}

/** `open()` gives a page of any browser. */
export function testCanvasPainting(open) {
  async function paint(method, input, options) {
    const sent = (it) => (it instanceof Uint8Array ? { base64: Buffer.from(it).toString('base64') } : it);
    const request = {
      method,
      input: sent(input),
      options: options?.fontFile ? { ...options, fontFile: sent(options.fontFile) } : options,
    };
    const { error, base64, ...rest } = await (await open()).evaluate(paintInPage, request);
    if (error) throw error;
    return { ...rest, data: new Uint8ClampedArray(Buffer.from(base64, 'base64')) };
  }

  describe('SVG', () => testSvg((bytes, options) => paint('open', bytes, options)));
  describe('text', () => testText((text, options) => paint('fromText', text, options)));
}
