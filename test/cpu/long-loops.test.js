// Only running a user's loop shows how long it takes, so tasks that turn out long move to workers that can be ended.
import { expect, test } from 'vitest';
import { pixelFunction } from '../../src/node/index.ts';
import { HEAD } from '../custom/support.js';
import { withEngine } from '../support/engines.js';
import { expectKilnError } from '../support/expectations.js';
import { channelOf, flat } from '../support/images.js';

/** The last row counts up to `rounds` in twos, which never ends if that is odd. */
const counting = pixelFunction(`var<uniform> rounds: u32;
  ${HEAD} {
    var n = 0u;
    while (position.y == imageSize.y - 1 && position.x == 0 && n != rounds) { n += 2; }
    return vec4f(color.r + f32(n > 0) / 255, color.gba);
  }`);

const CASES = [
  [1, 1],
  [1, 700],
  [3, 700],
];

test.each(CASES)('a loop that never ends blocks nothing, and can be aborted (%i threads, %i rows)', (threads, side) =>
  withEngine({ backend: 'cpu', threads }, async (kiln) => {
    const image = kiln.fromPixels(flat(side, side, [9, 9, 9, 255]));
    const controller = new AbortController();
    const endless = image.shade(counting, { rounds: 1 }).pixels({ signal: controller.signal });
    const stopped = expectKilnError(() => endless, 'aborted');
    await new Promise((resolve) => setTimeout(resolve, 400));
    controller.abort();
    await stopped;
    expect(channelOf(await image.shade(counting, { rounds: 2 }).pixels(), 0).at(-side)).toBe(10);
  }),
);

test.each(CASES)('a long loop gives its result, and counts each tile once (%i threads, %i rows)', (threads, side) =>
  withEngine({ backend: 'cpu', threads }, async (kiln) => {
    const image = kiln.fromPixels(flat(side, side, [9, 9, 9, 255]));
    const { red } = await image.shade(counting, { rounds: 4e7 }).histogram();
    expect([red[9], red[10]]).toEqual([side * side - 1, 1]);
  }),
);
