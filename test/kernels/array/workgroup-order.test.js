import { expect, test } from 'vitest';
import { compacted, runningSums } from '../../reference/arrays.js';
import { plainDevice, withEngine } from '../../support/engines.js';
import { expectElements, noise, noiseBelow } from './support.js';

const OWN_TILE = 'workgroupAt(workgroup).x';

// A software driver starts workgroups in order and runs few at once. So with the tiles dealt out backwards, a
// workgroup that relied on an earlier tile would find nothing there.
test('scan and compact come out right with the last tile first', async () => {
  const device = await plainDevice(['subgroups']);
  const compile = device.createShaderModule.bind(device);
  const reversed = [];
  device.createShaderModule = ({ label, code }) => {
    if (code.includes(OWN_TILE)) reversed.push(label);
    return compile({ label, code: code.replace(OWN_TILE, `uniforms.gridFold.x - 1 - ${OWN_TILE}`) });
  };
  const [values, flags] = [noise(Uint32Array, 300_001), noiseBelow(2, 300_001)];
  const got = await withEngine({ device }, (kiln) => {
    const array = kiln.array(values);
    return kiln.run({ sums: array.scan(), kept: array.compact(kiln.array(flags)) });
  });
  device.destroy();
  expect(new Set(reversed)).toEqual(new Set(['reduce', 'scan', 'pack flags', 'compact']));
  expectElements(got.sums, runningSums(values).subarray(0, -1));
  expectElements(got.kept, compacted(values, flags));
});
