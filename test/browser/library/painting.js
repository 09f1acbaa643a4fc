import { describe } from 'vitest';
import { testText } from '../../api/painting/text-suite.js';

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
  // The canvas does this work, whatever the backend.
  if (backend === 'gpu') return;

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

  describe('text', () => testText((text, options) => paint('fromText', text, options)));
}
