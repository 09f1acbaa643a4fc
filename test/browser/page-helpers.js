// What the tests' scripts find as globals. Pixels cross to and from a page with their data as a plain list.
export const PAGE_HELPERS = `
  import * as library from '/dist/browser/index.js';
  Object.assign(globalThis, library, {
    library,
    imageDataOf: ({ width, height, data }) => new ImageData(Uint8ClampedArray.from(data), width, height),
    plain: ({ width, height, data }) => ({ width, height, data: [...data] }),
    shownOn(canvas) {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
      copy.drawImage(canvas, 0, 0);
      return plain(copy.getImageData(0, 0, canvas.width, canvas.height));
    },
    failureOf: (promise) => promise.then(() => 'no error', (error) => [error.name, error.code, error.message].join(' ')),
  });`;

export function toPage({ width, height, data }) {
  return { width, height, data: [...data] };
}

export function fromPage({ width, height, data }) {
  return { width, height, data: Uint8ClampedArray.from(data) };
}
