import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listOperations } from '../../src/node/index.ts';
import { runKiln, temporaryFolder } from '../support/cli.js';
import { engineFor } from '../support/engines.js';
import { grayRow } from '../support/images.js';

const NO_DRIVER = { env: { ...process.env, VK_ICD_FILENAMES: '/no/driver.json', VK_DRIVER_FILES: '/no/driver.json' } };

test('info gives the size, the statistics and a histogram, as text and as JSON', async () => {
  const path = join(temporaryFolder(), 'row.png');
  await (await engineFor('cpu')).fromPixels(grayRow([0, 0, 51, 255])).save(path);
  expect(runKiln(['info', path]).stdout).toMatch(/png, 4×1.*red +0\.000 +1\.000 +0\.300.*█/s);
  const { histogram, ...info } = JSON.parse(runKiln(['info', path, '--json']).stdout);
  expect(info).toMatchObject({
    format: 'png',
    width: 4,
    height: 1,
    stats: { green: { mean: expect.closeTo(0.3, 5) } },
  });
  expect([histogram.blue[0], histogram.blue[51], histogram.blue[255]]).toEqual([2, 1, 1]);
});

test('ops lists every operation, shows one, and suggests a name', () => {
  expect(JSON.parse(runKiln(['ops', '--json']).stdout).map(({ name }) => name)).toEqual(
    listOperations().map(({ name }) => name),
  );
  expect(runKiln(['ops', 'box-blur']).stdout).toMatch(/^--box-blur <radius>.*radius: a whole number from 0 to 2000/s);
  expect(runKiln(['ops', 'equalise'])).toMatchObject({
    status: 2,
    stderr: 'kiln: unknown operation "equalise"; did you mean equalize?\n',
  });
});

test('devices and doctor find the adapter, and the backends agree', () => {
  expect(JSON.parse(runKiln(['devices', '--json']).stdout).gpu.maxBindingBytes).toBeGreaterThanOrEqual(2 ** 27);
  expect(runKiln(['doctor'])).toMatchObject({ status: 0, stdout: expect.stringContaining('agrees with the cpu: yes') });
});

test.runIf(process.platform === 'linux')('with no driver they say what to do, and print no noise', () => {
  expect(runKiln(['devices'], NO_DRIVER)).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('picks the cpu'),
  });
  expect(runKiln(['doctor'], NO_DRIVER)).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('libvulkan1'),
  });
});
