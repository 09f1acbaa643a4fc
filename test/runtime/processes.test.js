import { expect, test } from 'vitest';
import { runScript } from '../support/cli.js';
import { BACKENDS, engineFor } from '../support/engines.js';

const NO_DRIVER = { ...process.env, VK_ICD_FILENAMES: '/no/driver.json', VK_DRIVER_FILES: '/no/driver.json' };

test.each(
  BACKENDS.flatMap((backend) => [
    [backend, 'await kiln.dispose();'],
    [backend, ''],
  ]),
)('a script on the %s that ends with "%s" exits by itself, and prints nothing of ours', (backend, ending) => {
  const result = runScript(`
      const kiln = await createEngine({ backend: '${backend}' });
      const image = kiln.fromPixels({ width: 900, height: 900, data: new Uint8Array(3240000).fill(200) });
      console.log((await image.saturate(2).pixels()).data[0]);
      ${ending}`);
  expect(result).toMatchObject({ status: 0, stdout: '200\n', stderr: '' });
});

test.runIf(process.platform === 'linux')('with no driver, auto is silent and gpu gives advice', () => {
  const result = runScript(
    `console.log((await createEngine()).backend);
    await createEngine({ backend: 'gpu' }).catch(({ name, code, message }) => console.log(name, code, message));`,
    { env: NO_DRIVER },
  );
  expect(result).toMatchObject({ stderr: '', stdout: expect.stringMatching(/^cpu\nKilnError no-gpu .*libvulkan1/) });
});

test('the event loop has turns while the CPU backend does large work', async () => {
  const kiln = await engineFor('cpu');
  const image = kiln.fromPixels({ width: 3000, height: 2000, data: new Uint8Array(24e6).fill(255) });
  let turns = 0;
  let timer;
  const count = () => {
    turns++;
    timer = setImmediate(count);
  };
  count();
  await image.gaussianBlur(5).equalize().pixels();
  clearImmediate(timer);
  expect(turns).toBeGreaterThan(10);
});
