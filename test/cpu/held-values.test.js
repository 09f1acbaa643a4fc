import { expect, test } from 'vitest';
import { withEngine } from '../support/engines.js';
import { flat } from '../support/images.js';

test('memory that two kept images share is not reused until both are disposed of', () =>
  withEngine({ backend: 'cpu' }, async (kiln) => {
    const inverted = (level) => kiln.fromPixels(flat(8, 8, [level, level, level, 255])).invert();
    const first = inverted(10).keep();
    await first.ready();
    const second = first.keep();
    await second.ready();
    first.dispose();
    await inverted(20).keep().ready();
    expect(await second.pixels()).toEqual(flat(8, 8, [245, 245, 245, 255]));
  }));
