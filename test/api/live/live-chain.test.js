import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromPixels } from '../../reference/image.js';
import { boxBlur } from '../../reference/operations/blur.js';
import { saturate } from '../../reference/operations/color.js';
import { describeBackends, engineFor, withEngine } from '../../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../../support/expectations.js';
import { flat, noise } from '../../support/images.js';

const SOURCE = noise(31, 17, { translucent: true });
const FIVE_STEPS = [
  { op: 'saturate', amount: 0.7 },
  { op: 'boxBlur', radius: 1 },
  { op: 'equalize' },
  { op: 'boxBlur', radius: 1 },
  { op: 'saturate', amount: 1.2 },
];

describeBackends('a live chain', (kiln, backend) => {
  /** The passes that reading the result takes. */
  async function passesOf(live) {
    await live.image.pixels();
    return kiln.lastProfile.passes.flatMap(({ name }) => name.split(' → '));
  }

  async function warm(steps) {
    const live = kiln.live(kiln.fromPixels(SOURCE), steps);
    await live.image.pixels();
    return live;
  }

  test('changing the last of five steps runs no earlier pass, compiles nothing and uploads no pixels', async () => {
    const live = await warm(FIVE_STEPS);
    live.steps[4].set({ amount: 1.9 });
    expect(await passesOf(live)).toEqual(['saturate']);
    expect(kiln.lastProfile).toMatchObject({ pipelinesCompiled: 0, bytesUploaded: 0 });
    const before = fromPixels(await live.source.apply(FIVE_STEPS.slice(0, 4)).pixels());
    expectPixels(await live.image.pixels(), saturate.reference(before, { amount: 1.9 }));
  });

  test('runs a changed step and those after it, and nothing where nothing has changed', async () => {
    const live = await warm(FIVE_STEPS);
    expect(await passesOf(live)).toEqual([]);
    live.steps[3].set({ radius: 1 });
    live.replace(structuredClone(FIVE_STEPS));
    expect(await passesOf(live)).toEqual([]);
    live.steps[3].set({ radius: 2 });
    expect(await passesOf(live)).toEqual(['boxBlur', 'saturate']);
    live.steps[0].set({ amount: 0.5 });
    expect(await passesOf(live)).toHaveLength(7);
    expect(kiln.lastProfile.bytesUploaded).toBe(0);
  });

  test('holds what a fused step reads, such as the map of an equalisation', async () => {
    const live = await warm([{ op: 'equalize' }, { op: 'saturate', amount: 2 }]);
    live.steps[1].set({ amount: 3 });
    expect(await passesOf(live)).toEqual(['equalize + saturate']);
  });

  test('does not round between pointwise steps, though it has shown the result of the first', async () => {
    const live = await warm([{ op: 'saturate', amount: 0.125 }]);
    live.add({ op: 'saturate', amount: 8 });
    expect((await live.image.pixels()).data).toEqual(SOURCE.data);
  });

  test('takes a new source, and leaves the images that it gave before alone', async () => {
    const live = await warm([{ op: 'boxBlur', radius: 1 }]);
    const earlier = live.image;
    live.source = kiln.fromPixels(flat(2, 3, [9, 8, 7, 255]));
    expect(await live.image.pixels()).toEqual(flat(2, 3, [9, 8, 7, 255]));
    live.dispose();
    const expected = boxBlur.reference(fromPixels(SOURCE), { radius: 1, border: 'clamp' });
    expectPixels(await earlier.pixels(), expected, { weighted: true });
  });

  test('calls a function again when it is set or its input changes, and not otherwise', async () => {
    let [amount, calls] = [0, 0];
    const step = (image) => {
      calls++;
      return image.saturate(amount);
    };
    const live = await warm([{ op: 'boxBlur', radius: 1 }, step]);
    live.add({ op: 'equalize' }).remove();
    live.replace([{ op: 'boxBlur', radius: 1 }, step]);
    expect(calls).toBe(1);
    amount = 2;
    live.steps[1].set(step);
    expect(await passesOf(live)).toEqual(['saturate']);
    live.steps[0].enabled = false;
    expect(calls).toBe(3);
    expectPixels(await live.image.pixels(), saturate.reference(fromPixels(SOURCE), { amount: 2 }));
  });

  test('equals the same chain built afresh, after any edits', async () => {
    const step = fc.oneof(
      fc.record({ op: fc.constant('saturate'), amount: fc.constantFrom(0.3, 1.7) }, { noNullPrototype: true }),
      fc.constantFrom({ op: 'boxBlur', radius: 1 }, { op: 'equalize' }),
    );
    const edit = fc.tuple(
      fc.constantFrom('add', 'set', 'toggle', 'move', 'remove', 'source'),
      fc.nat(),
      fc.nat(),
      step,
    );
    const check = async (edits) => {
      const model = [FIVE_STEPS[0], FIVE_STEPS[1]].map((definition) => ({ definition, enabled: true }));
      const live = await warm(model.map(({ definition }) => definition));
      let source = SOURCE;
      for (const [kind, first, second, definition] of edits) {
        const [at, to] = [first % model.length, second % model.length];
        if (kind === 'add' || model.length === 0) {
          live.add(definition, first % (model.length + 1));
          model.splice(first % (model.length + 1), 0, { definition, enabled: true });
        } else if (kind === 'set') {
          live.steps[at].set(definition);
          model[at].definition = definition;
        } else if (kind === 'toggle') live.steps[at].enabled = model[at].enabled = !model[at].enabled;
        else if (kind === 'move') {
          live.steps[at].moveTo(to);
          model.splice(to, 0, ...model.splice(at, 1));
        } else if (kind === 'remove') {
          live.steps[at].remove();
          model.splice(at, 1);
        } else {
          source = noise(9, 5, { translucent: true, seed: first });
          live.source = kiln.fromPixels(source);
        }
        expect(live.steps.map(({ definition, enabled }) => ({ definition, enabled }))).toEqual(model);
        const steps = model.filter(({ enabled }) => enabled).map(({ definition }) => definition);
        expect(await live.image.pixels()).toEqual(await kiln.fromPixels(source).apply(steps).pixels());
      }
    };
    await checkProperty(fc.array(edit, { minLength: 8, maxLength: 8 }), check, backend === 'cpu' ? 20 : 3);
  });
});

test('dragging a slider settles on the same buffers', async () => {
  const kiln = await engineFor('gpu');
  const live = kiln.live(kiln.fromPixels(SOURCE), FIVE_STEPS);
  let allocated = 0;
  for (let i = 0; i < 12; i++) {
    live.steps[0].set({ amount: i / 10 });
    await live.image.pixels();
    if (i > 1) allocated += kiln.lastProfile.buffersAllocated;
  }
  expect(allocated).toBe(0);
});

test('a matrix that is changed in place counts as changed only when it is set again', async () => {
  const kiln = await engineFor('cpu');
  const kernel = [[1]];
  const live = kiln.live(kiln.fromPixels(flat(1, 1, [10, 20, 30, 255])), [{ op: 'convolve', kernel, divisor: 1 }]);
  kernel[0][0] = 2;
  live.source = kiln.fromPixels(flat(1, 1, [1, 2, 3, 255]));
  expect([...(await live.image.pixels()).data]).toEqual([1, 2, 3, 255]);
  live.steps[0].set({ kernel });
  expect([...(await live.image.pixels()).data]).toEqual([2, 4, 6, 255]);
});

test('a change that is refused says why, and leaves the chain as it was', async () => {
  const kiln = await engineFor('cpu');
  const live = kiln.live(kiln.fromPixels(SOURCE), FIVE_STEPS);
  const { image, steps } = live;
  await expectKilnError(() => steps[4].set({ amount: '2' }), 'invalid-parameter', 'step 5', 'amount', '"2"');
  await expectKilnError(() => steps[4].set({ amuont: 2 }), 'invalid-parameter', 'amuont');
  await expectKilnError(() => steps[4].set(2), 'invalid-parameter', 'an object of parameters');
  await expectKilnError(() => steps[0].moveTo(5), 'invalid-parameter', 'from 0 to 4');
  await expectKilnError(() => Object.assign(steps[0], { enabled: 'no' }), 'invalid-parameter', 'enabled');
  await expectKilnError(() => live.add({ op: 'saturat' }, 1), 'unknown-operation', 'step 2', 'saturate');
  await expectKilnError(() => live.add(null), 'invalid-recipe', 'step 6');
  await expectKilnError(() => live.add(async (it) => it), 'invalid-parameter', 'an image', 'Promise');
  await expectKilnError(() => live.replace({ steps: [] }), 'invalid-recipe', 'version');
  await expectKilnError(() => Object.assign(live, { source: SOURCE }), 'invalid-parameter', 'the source');
  await expectKilnError(() => kiln.live(), 'invalid-parameter', 'the source');
  await expectKilnError(() => live.draw('canvas'), 'invalid-parameter', 'the canvas');
  expect(live.image).toBe(image);
  expect(live.steps.map(({ definition }) => definition)).toEqual(FIVE_STEPS);
  steps[0].remove();
  await expectKilnError(() => steps[0].set({ amount: 1 }), 'disposed', 'left its chain');
  live.dispose();
  await expectKilnError(() => steps[1].set({ radius: 2 }), 'disposed');
});

test("a chain takes another engine's image as its source", async () => {
  const kiln = await engineFor('cpu');
  const image = await withEngine({ backend: 'cpu' }, (other) => other.fromPixels(SOURCE));
  const live = kiln.live(image, [{ op: 'saturate', amount: 0 }]);
  expectPixels(await live.image.pixels(), saturate.reference(fromPixels(SOURCE), { amount: 0 }));
});

test('a chain takes a recipe, and the inputs that it names', async () => {
  const kiln = await engineFor('cpu');
  const inputs = { logo: kiln.fromPixels(flat(1, 1, [200, 100, 0, 255])) };
  const recipe = { version: 1, steps: [{ op: 'composite', image: 'logo' }] };
  const live = kiln.live(kiln.fromPixels(flat(1, 1, [0, 0, 0, 255])), recipe, { inputs });
  live.steps[0].set({ opacity: 0.5 });
  expect(await live.image.pixels()).toEqual(flat(1, 1, [100, 50, 0, 255]));
  await expectKilnError(() => live.steps[0].set({ image: 'lgoo' }), 'invalid-parameter', 'step 1', 'logo');
});

test('a chain keeps to maxSteps', () =>
  withEngine({ backend: 'cpu', maxSteps: 2 }, async (kiln) => {
    const [source, step] = [kiln.fromPixels(SOURCE), { op: 'invert' }];
    const live = kiln.live(source, [step, step]);
    await expectKilnError(() => live.add(step), 'too-large', '3 steps', 'maxSteps');
    await expectKilnError(() => kiln.live(source, [step, step, step]), 'too-large', '3 steps');
    expect(live.steps).toHaveLength(2);
  }));
