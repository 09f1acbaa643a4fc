import { storedRows } from '../support/gif.js';

/** The finished RGBA frames of a description that `writeGif` takes, one pixel at a time. */
export function playGif({ width, height, palette: globalPalette = [], frames }) {
  let canvas = new Uint8ClampedArray(4 * width * height);
  return frames.map((frame) => {
    const { x = 0, y = 0, indices, palette = globalPalette, transparent, disposal } = frame;
    const forEachPixel = (visit) => {
      for (const [stored, row] of storedRows(frame).entries()) {
        for (let column = 0; column < frame.width; column++) {
          if (x + column >= width || y + row >= height) continue;
          visit(4 * ((y + row) * width + x + column), indices[stored * frame.width + column]);
        }
      }
    };
    const before = canvas.slice();
    forEachPixel((at, index) => {
      if (index !== undefined && index !== transparent) canvas.set([...(palette[index] ?? [0, 0, 0]), 255], at);
    });
    const shown = canvas.slice();
    if (disposal === 2) forEachPixel((at) => canvas.fill(0, at, at + 4));
    if (disposal === 3 || disposal === 4) canvas = before;
    return shown;
  });
}
