import assert from 'node:assert/strict';
import { clamped, stored } from '../../test/reference/image.js';
import { imageOfFrame, levelsOfImage, unpackLevels } from '../../test/reference/planes.js';
import { loadSpecs } from './image-row.mjs';

const BAND = 8;

/** Holds 4:2:0 planes to the float64 references of some pointwise steps, in bands at the top, the middle and the bottom. */
export async function checkPlanes(source, result, steps) {
  const specs = await loadSpecs();
  const rows = source.height >> 1;
  for (const part of [0, 0.5, 1]) {
    const top = Math.floor(part * (rows - BAND));
    let expected = stored(imageOfFrame(bandOf(source, top)));
    for (const { op, ...parameters } of steps) expected = clamped(specs[op].reference(expected, parameters));
    const wanted = levelsOfImage(stored(expected), result);
    for (const [plane, levels] of bandOf(result, top).levels.entries()) {
      // A band's outer rows of pixels take chroma from beyond it.
      const margin = levels.length / BAND;
      for (let i = margin; i < levels.length - margin; i++) {
        const gap = Math.abs(levels[i] - wanted[plane][i]);
        assert.ok(gap <= 1.5, `plane ${plane} is ${gap} levels off, near row ${2 * top}`);
      }
    }
  }
}

/** `top` is a row of chroma. */
function bandOf(planes, top) {
  const layout = planes.layout.map(({ offset, stride }, i) => ({
    offset: offset + stride * top * (i ? 1 : 2),
    stride,
  }));
  const band = { ...planes, height: 2 * BAND, layout };
  return { ...band, levels: unpackLevels(band) };
}
