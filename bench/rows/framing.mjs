import assert from 'node:assert/strict';
import { pixelAt } from '../../test/reference/image.js';
import { makeFrame } from '../lib/frames.mjs';
import { imageRow } from '../lib/image-row.mjs';
import { kernelTime } from '../lib/timing.mjs';

const LOGO = makeFrame('translucent', 300, 100);
const GAP = 60;

const tilesRow = {
  name: 'composite in tiles',
  prepare(stage) {
    const step = { op: 'composite', image: stage.kiln.fromPixels(LOGO), tile: true, gap: GAP };
    function check(source, result) {
      for (let y = 0; y < source.height; y += 7) {
        const x = Math.floor((y * source.width) / source.height);
        const top = pixelAt(LOGO, x % (LOGO.width + GAP), y % (LOGO.height + GAP), 'transparent');
        const [below, got] = [source, result].map((image) => pixelAt(image, x, y));
        const alpha = below[3] + top[3] * (1 - below[3] / 255);
        const red = below[0] + (top[3] && ((top[0] - below[0]) * top[3]) / alpha);
        assert.ok(Math.abs(got[0] - red) <= 1, `at ${x}, ${y}`);
      }
    }
    return imageRow({ steps: [step], check }).prepare(stage);
  },
};

const cornersRow = imageRow({
  name: 'roundCorners',
  steps: [{ op: 'roundCorners', radius: 100 }],
  // The arc crosses the diagonal 29.3 pixels from the edges.
  check(source, result) {
    assert.equal(pixelAt(result, 28, 28)[3], 0);
    assert.deepEqual(pixelAt(result, 30, 30), pixelAt(source, 30, 30));
  },
});

/** A row on a frame of its own, for a step whose result is known only for that kind. */
function onFrame(kind, row) {
  return {
    name: row.name,
    prepare({ kiln, pixels: { width, height } }) {
      const pixels = makeFrame(kind, width, height);
      return row.prepare({ kiln, pixels, image: kiln.fromPixels(pixels, { copy: false }) });
    },
  };
}

const shadowRow = imageRow({
  name: 'dropShadow σ 20',
  steps: [{ op: 'dropShadow', blur: 20, y: 0, opacity: 1 }],
  // Beside the middle of an opaque side, half of the blur's weight lies on the picture.
  check(source, result) {
    assert.deepEqual(pixelAt(result, 60, 60), pixelAt(source, 0, 0));
    assert.ok(Math.abs(pixelAt(result, 59, result.height >> 1)[3] - 125) <= 2);
  },
});

const attentionRow = imageRow({
  name: 'crop to the subject',
  steps: ({ height }) => [{ op: 'resize', width: height >> 1, height, position: 'attention' }],
  // Noise has no subject, so the window may be anywhere, but it must be one piece of the frame.
  check(source, result) {
    const rowOf = ({ data, width }, y) => Buffer.from(data.buffer, data.byteOffset + 4 * width * y, 4 * width);
    const [first, last] = [0, source.height - 1].map((y) => rowOf(source, y).indexOf(rowOf(result, y)));
    assert.ok(first >= 0 && first === last, `at bytes ${first} and ${last}`);
  },
});

/** With this tolerance all is border, so every pixel is read. */
const trimRow = {
  name: 'trimBorder',
  prepare: ({ kiln, image, pixels: { width, height } }) => ({
    run: () => image.trimBorder({ tolerance: 1 }).then(() => kernelTime(kiln)),
    async check() {
      const { region } = await image.pad({ all: 5 }).trimBorder();
      assert.deepEqual(region, { x: 5, y: 5, width, height });
    },
  }),
};

export default [tilesRow, cornersRow, onFrame('noise', shadowRow), onFrame('noise', attentionRow), trimRow];
