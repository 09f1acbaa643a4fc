import { expect, onTestFinished, test } from 'vitest';
import { createEngine } from '../../../src/node/index.ts';
import { compacted, runningSums } from '../../reference/arrays.js';
import { plainDevice } from '../../support/engines.js';
import { expectElements, noise, noiseBelow } from './support.js';

// No driver at hand leaves lanes empty. So one says that its subgroups are wider than they are, as such a driver would.
test.each([
  ['as many as its narrowest has', (width) => [width, 4 * width]],
  ['fewer than its narrowest has', (width) => [2 * width, 2 * width]],
])('the array kernels are right where the lanes in use are %s', async (_, sizesFor) => {
  const device = await plainDevice(['subgroups']);
  const [subgroupMinSize, subgroupMaxSize] = sizesFor(device.adapterInfo.subgroupMinSize);
  Object.defineProperty(device, 'adapterInfo', {
    value: { isFallbackAdapter: true, subgroupMinSize, subgroupMaxSize },
  });
  const compile = device.createShaderModule.bind(device);
  const codes = [];
  device.createShaderModule = (descriptor) => codes.push(descriptor.code) && compile(descriptor);
  const kiln = await createEngine({ device, backend: 'gpu' });
  onTestFinished(() => kiln.dispose().then(() => device.destroy()));

  const [values, flags, keys] = [noise(Uint32Array, 5001), noiseBelow(2, 5001), noiseBelow(300, 5001)];
  const array = kiln.array(values);
  const got = await kiln.run({
    sums: array.scan(),
    kept: array.compact(kiln.array(flags)),
    sorted: array.sort(),
    ordered: array.sortBy(kiln.array(keys)),
  });
  expectElements(got.sums, runningSums(values).subarray(0, -1));
  expectElements(got.kept, compacted(values, flags));
  expectElements(got.sorted, values.toSorted());
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  expectElements(
    got.ordered,
    Uint32Array.from(order, (i) => values[i]),
  );
  expect(codes.filter((code) => code.includes('subgroupShuffle'))).toHaveLength(2);
  expect(codes.filter((code) => code.includes('subgroup_size'))).toEqual([]);
});
