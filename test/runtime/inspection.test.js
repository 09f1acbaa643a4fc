import { expect, test } from 'vitest';
import { toTrace } from '../../src/node/index.ts';
import { BACKENDS, describeBackends, engineFor, withEngine } from '../support/engines.js';
import { noise } from '../support/images.js';

const source = noise(300, 21);

test("a plan shows each pass's fused steps, bindings and dispatch", async () => {
  const plan = (await engineFor('gpu')).fromPixels(source).equalize().saturate(2).explain();
  expect(plan.passes.map(({ steps }) => steps)).toEqual([['histogram'], ['equalize map'], ['equalize', 'saturate']]);
  const [{ workgroupSize, workgroups, bindings }] = plan.passes[2].dispatches;
  expect(4 * workgroups[0] * workgroupSize[0]).toBeGreaterThanOrEqual(300);
  expect(bindings).toMatchObject({ source: /source 1/, result: /pass 3 output/, step0_map: /pass 2 output/ });
  expect(`${plan}`).toContain(`${workgroups.join('×')} workgroups of ${workgroupSize.join('×')}`);
});

describeBackends('inspection', (kiln, backend) => {
  test("each pass's output is handed over, and the result stays the same", async () => {
    const outputs = [];
    const chain = (image) => image.saturate(0.5).saturate(2).boxBlur(1).equalize();
    const result = await withEngine({ backend, onPassOutput: (it) => outputs.push(it) }, (own) =>
      chain(own.fromPixels(source)).pixels(),
    );
    expect(outputs.map(({ name }) => name)).toEqual([
      'saturate + saturate',
      'boxBlur',
      'histogram',
      'equalize map',
      'equalize',
    ]);
    expect(outputs[0].pixels).toEqual(await kiln.fromPixels(source).saturate(0.5).saturate(2).pixels());
    expect(new Uint32Array(outputs[2].bytes.buffer).reduce((a, b) => a + b)).toBe(3 * 300 * 21);
    expect([outputs[4].pixels, await chain(kiln.fromPixels(source)).pixels()]).toEqual([result, result]);
  });

  test('a grey output is handed over as RGBA', async () => {
    const outputs = [];
    await withEngine({ backend, onPassOutput: (it) => outputs.push(it) }, (own) =>
      own
        .fromPixels({ width: 1, height: 1, channels: 1, data: Uint8Array.of(55) })
        .invert()
        .keep()
        .ready(),
    );
    expect(outputs.map(({ bytes }) => [...bytes])).toEqual([[200, 200, 200, 255]]);
  });

  test('a trace has the host and the passes on tracks where no slices cross', async () => {
    const profiles = [];
    await withEngine({ backend, profile: (it) => profiles.push(it) }, (own) =>
      Promise.all([1, 2, 3, 4].map((amount) => own.fromPixels(source).saturate(amount).pixels())),
    );
    const slices = JSON.parse(toTrace(profiles)).traceEvents.filter(({ ph }) => ph === 'X');
    expect(slices.filter(({ name, tid }) => name === 'saturate' && tid === 0)).toHaveLength(4);
    expect(slices.filter(({ name, tid }) => name === 'wait' && tid > 0).length).toBeGreaterThanOrEqual(4);
    const crosses = (a, b) =>
      a.tid === b.tid && a.ts < b.ts && b.ts + 0.01 < a.ts + a.dur && a.ts + a.dur + 0.01 < b.ts + b.dur;
    expect(slices.filter((a) => slices.some((b) => crosses(a, b)))).toEqual([]);
  });
});

test.each(BACKENDS)('onPlan gets the plan that runs, and what it throws reaches the caller (%s)', async (backend) => {
  const plans = [];
  const refusal = new RangeError('too many passes');
  function onPlan({ passes }) {
    if (passes.length > 2) throw refusal;
    plans.push(passes.map(({ name }) => name));
  }
  await withEngine({ backend, onPlan }, async (kiln) => {
    const blurred = kiln.fromPixels(source).boxBlur(1).keep();
    // The second request is made before the first has left its result with the backend.
    await Promise.all([blurred.invert().pixels(), blurred.sepia().pixels()]);
    await expect(blurred.equalize().pixels()).rejects.toBe(refusal);
  });
  expect(plans).toEqual([['boxBlur', 'invert'], ['sepia']]);
});
