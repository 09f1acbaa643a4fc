import assert from 'node:assert/strict';
import { createEngine } from 'kiln-gpu';
import { drawn } from '../../test/reference/draw.js';
import { fromPixels } from '../../test/reference/image.js';
import { saturate } from '../../test/reference/operations/color.js';
import { findMismatch } from '../../test/support/compare.js';
import { cut } from '../../test/support/images.js';
import { TextureCanvas } from '../../test/support/texture-canvas.js';
import { makeFrame } from '../lib/frames.mjs';
import { wallTime } from '../lib/timing.mjs';

const [WIDTH, HEIGHT] = [6000, 4000];
/** A corner of this many pixels of the photo is checked. Each shrinking divides it. */
const WINDOW = 40;

/** The time is on the clock, from the change of a parameter until the device has finished the frame. */
function sliderRow(name, shrinking, { steps, change, cornerOf }) {
  return {
    name: `${name}, 24 MP on ${WIDTH / shrinking}×${HEIGHT / shrinking}`,
    backends: ['gpu'],
    once: true,
    byClock: true,
    async prepare({ device }) {
      // The shared engine reads timestamps back after each frame, which an editor would not.
      const kiln = await createEngine({ device });
      const photo = kiln.fromPixels(makeFrame('noise', WIDTH, HEIGHT), { copy: false });
      const live = kiln.live(photo, steps);
      const canvas = new TextureCanvas(WIDTH / shrinking, HEIGHT / shrinking);
      let moves = 0;
      return {
        run: () =>
          wallTime(() => {
            change(live.steps, ++moves);
            return live.draw(canvas);
          }),
        async check() {
          const side = WINDOW / shrinking;
          const corner = await cornerOf(
            photo,
            live.steps.map(({ definition }) => definition),
          );
          const expected = drawn(corner, [side, side], [0, 0, side, side]);
          assert.equal(findMismatch(cut(await canvas.read(), 0, 0, side, side), expected), undefined);
        },
        dispose: () => kiln.dispose(),
      };
    },
  };
}

const windowOf = async (image) => fromPixels(cut(await image.pixels(), 0, 0, WINDOW, WINDOW));

const BLURRED = {
  steps: [
    { op: 'gaussianBlur', sigma: 3 },
    { op: 'saturate', amount: 1.4 },
  ],
  cornerOf: async (photo, [{ sigma }, { amount }]) =>
    saturate.reference(await windowOf(photo.gaussianBlur(sigma)), { amount }),
};
const saturation = { ...BLURRED, change: (steps, moves) => steps[1].set({ amount: 1.4 + moves / 100 }) };
const blur = { ...BLURRED, change: (steps, moves) => steps[0].set({ sigma: 3 - moves / 1000 }) };
const tone = {
  steps: [{ op: 'tone', shadows: 0.3, highlights: -0.4, whites: 0.1, blacks: -0.2 }],
  change: (steps, moves) => steps[0].set({ shadows: 0.3 + moves / 1000 }),
  // It depends on the whole photo, which is too large for the reference. The kernel's own row holds it to that.
  cornerOf: (photo, steps) => windowOf(photo.apply(steps)),
};

export default [
  sliderRow('saturation', 4, saturation),
  sliderRow('saturation', 2, saturation),
  sliderRow('saturation', 1, saturation),
  sliderRow('blur', 4, blur),
  sliderRow('tone', 4, tone),
];
