import assert from 'node:assert/strict';
import { createEngine } from 'kiln-gpu';
import { drawn } from '../../test/reference/draw.js';
import { fromPixels } from '../../test/reference/image.js';
import { saturate } from '../../test/reference/operations/color.js';
import { findMismatch } from '../../test/support/compare.js';
import { TextureCanvas } from '../../test/support/texture-canvas.js';
import { makeFrame } from '../lib/frames.mjs';
import { cut } from '../lib/image-row.mjs';
import { wallTime } from '../lib/timing.mjs';

const [WIDTH, HEIGHT] = [6000, 4000];
/** A corner of this many pixels of the photo is checked. Each shrinking divides it. */
const WINDOW = 40;

/** The time is on the clock, from the change of a parameter until the device has finished the frame. */
function sliderRow(name, shrinking, change) {
  return {
    name: `${name}, 24 MP on ${WIDTH / shrinking}×${HEIGHT / shrinking}`,
    backends: ['gpu'],
    once: true,
    byClock: true,
    async prepare({ device }) {
      // The shared engine reads timestamps back after each frame, which an editor would not.
      const kiln = await createEngine({ device });
      const photo = kiln.fromPixels(makeFrame('noise', WIDTH, HEIGHT), { copy: false });
      const live = kiln.live(photo, [
        { op: 'gaussianBlur', sigma: 3 },
        { op: 'saturate', amount: 1.4 },
      ]);
      const canvas = new TextureCanvas(WIDTH / shrinking, HEIGHT / shrinking);
      let moves = 0;
      return {
        run: () =>
          wallTime(() => {
            change(live.steps, ++moves);
            return live.draw(canvas);
          }),
        async check() {
          const [{ sigma }, { amount }] = live.steps.map(({ definition }) => definition);
          const blurred = fromPixels(cut(await photo.gaussianBlur(sigma).pixels(), 0, 0, WINDOW, WINDOW));
          const side = WINDOW / shrinking;
          const expected = drawn(saturate.reference(blurred, { amount }), [side, side], [0, 0, side, side]);
          assert.equal(findMismatch(cut(await canvas.read(), 0, 0, side, side), expected), undefined);
        },
        dispose: () => kiln.dispose(),
      };
    },
  };
}

const saturation = (steps, moves) => steps[1].set({ amount: 1.4 + moves / 100 });
const blur = (steps, moves) => steps[0].set({ sigma: 3 - moves / 1000 });

export default [
  sliderRow('saturation', 4, saturation),
  sliderRow('saturation', 2, saturation),
  sliderRow('saturation', 1, saturation),
  sliderRow('blur', 4, blur),
];
