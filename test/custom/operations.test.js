import fc from 'fast-check';
import { afterAll, describe, expect, test, vi } from 'vitest';
import {
  createEngine,
  customOperation,
  listInputs,
  listOperations,
  parseRecipe,
  pixelFunction,
} from '../../src/node/index.ts';
import { BACKENDS, engineFor, withEngine } from '../support/engines.js';
import { flatCube } from '../support/folders.js';
import { flat } from '../support/images.js';

const gain = pixelFunction(
  `
  // For each colour.
  @range(0, 2) var<uniform> gains: vec3f = vec3f(1);
  var<uniform> lift: u32 = 0;
  fn pixel(color: vec4f, position: vec2i) -> vec4f { return vec4f(color.rgb * gains + f32(lift) / 255, color.a); }`,
);

const tint = customOperation({
  name: 'my.tint',
  summary: 'Inverts, and scales each colour.',
  parameters: gain.parameters,
  apply: (image, values) => image.invert().shade(gain, values),
});

const sum = pixelFunction(`
  var other: texture_2d<f32>;
  var<uniform> weights: array<f32, 2>;
  fn pixel(color: vec4f, position: vec2i) -> vec4f {
    return vec4f(weights[0] * color.rgb + weights[1] * textureLoad(other, position, 0).rgb, 1);
  }`);

const weigh = customOperation({
  name: 'my.weigh',
  summary: 'Adds two images.',
  parameters: sum.parameters,
  apply: (image, values) => image.shade(sum, values),
});

const stamp = customOperation({
  name: 'my.stamp',
  summary: 'Lays an image on top, through a table if there is one.',
  parameters: {
    layer: { kind: 'image' },
    table: { kind: 'lut', required: false },
    opacity: { kind: 'number', min: 0, max: 1, default: 0.5 },
  },
  apply: (image, { layer, table, opacity }) => image.composite({ image: table ? layer.lut(table) : layer, opacity }),
});

const declare = (changes) => ({ name: 'my.own', summary: 'A test.', apply: (image) => image, ...changes });
const withOwn = (changes, use) => withEngine({ backend: 'cpu', operations: [declare(changes)] }, use);
const gray = (kiln, level) => kiln.fromPixels(flat(4, 4, [level, level, level, 255]));
const colorOf = async (image) => [...(await image.pixels()).data.slice(0, 3)];
const failure = (code, message) => expect.objectContaining({ code, message });

describe.each(BACKENDS)('operations of one’s own (%s)', async (backend) => {
  const kiln = await createEngine({ backend, operations: [tint, weigh, stamp], profile: true });
  afterAll(() => kiln.dispose());

  test("one takes over a pixel function's parameters, and fuses with the steps round it", async () => {
    const result = gray(kiln, 155).apply([tint.step({ gains: [0.5, 1, 2], lift: 5 }), { op: 'invert' }]);
    expect(await colorOf(result)).toEqual([200, 150, 50]);
    expect(result.explain().passes).toHaveLength(1);
    expect(await colorOf(gray(kiln, 155).apply([{ op: 'my.tint' }]))).toEqual([100, 100, 100]);
  });

  test("a pixel function's images and lists are taken over too", async () => {
    const step = { op: 'my.weigh', other: 'it', weights: [0.5, 0.25] };
    const inputs = { it: gray(kiln, 40) };
    expect(listInputs([step], kiln)).toEqual([{ name: 'it', kind: 'image' }]);
    expect(await colorOf(gray(kiln, 100).apply([step], { inputs }))).toEqual([60, 60, 60]);
    expect(() => gray(kiln, 0).apply([{ ...step, weights: [1] }], { inputs })).toThrow('weights must be a list of 2');
  });

  test('a recipe names its images and tables', async () => {
    const recipe = parseRecipe('{ "version": 1, "steps": [{ "op": "my.stamp", "layer": "logo", "table": "look" }] }');
    expect(listInputs(recipe, kiln)).toEqual([
      { name: 'logo', kind: 'image' },
      { name: 'look', kind: 'lut' },
    ]);
    const inputs = { logo: gray(kiln, 0), look: await kiln.openLut(Buffer.from(flatCube(200))) };
    expect(await colorOf(gray(kiln, 100).apply(recipe, { inputs }))).toEqual([150, 150, 150]);
  });

  test('a live chain computes only what a change touches, and survives a bad one', async () => {
    const steps = [{ op: 'boxBlur', radius: 1 }, stamp.step({ layer: gray(kiln, 0) }), { op: 'median', radius: 1 }];
    const live = kiln.live(gray(kiln, 200), steps);
    const computed = async () => [
      (await colorOf(live.image))[0],
      kiln.lastProfile.passes.map(({ name }) => name).join(),
    ];
    expect(await computed()).toEqual([100, expect.stringMatching(/box.*composite.*median/i)]);
    live.steps[1].set({ opacity: 0.25 });
    expect(await computed()).toEqual([150, expect.stringMatching(/^(?!.*box).*composite.*median/i)]);
    expect(() => live.steps[1].set({ opacity: 2 })).toThrow('step 2: my.stamp: opacity must be a number from 0 to 1');
    live.steps[2].set({ radius: 2 });
    expect(await computed()).toEqual([150, expect.not.stringMatching(/box|composite/i)]);
    live.dispose();
  });

  test("an animation's frames each get it", async () => {
    const steps = [stamp.step({ layer: gray(kiln, 0) })];
    const animation = kiln.fromFrames([gray(kiln, 40), gray(kiln, 80)]).map((image) => image.apply(steps));
    expect(await colorOf((await animation.frame(1)).image)).toEqual([40, 40, 40]);
  });
});

test("an engine's operations reach no other engine, list or prototype", async () => {
  const plain = await engineFor('cpu');
  await withOwn({ apply: (image) => image.invert() }, (one) =>
    withOwn({}, async (other) => {
      const levels = [one, other].map(async (kiln) => (await colorOf(gray(kiln, 5).apply([{ op: 'my.own' }])))[0]);
      expect(await Promise.all(levels)).toEqual([250, 5]);
      expect(listOperations(one)).toEqual([...listOperations(), expect.objectContaining({ name: 'my.own' })]);
      expect(listOperations(plain)).toEqual(listOperations());
      expect('my.own' in gray(one, 5)).toBe(false);
      expect(() => gray(plain, 5).apply([{ op: 'my.own' }])).toThrow(
        failure('unknown-operation', expect.stringMatching(/"my.own".*an engine that has it/)),
      );
      expect(() => gray(one, 5).apply([{ op: 'my.onw' }])).toThrow('did you mean my.own?');
    }),
  );
});

test('no built-in operation has a dot in its name, and each one’s parameters can be taken over', async () => {
  for (const { name, parameters } of listOperations()) {
    expect(name).not.toContain('.');
    const listed = await withOwn({ parameters }, (kiln) => listOperations(kiln).at(-1));
    for (const [key, { expected: _, ...info }] of Object.entries(parameters))
      expect(listed.parameters[key]).toMatchObject(info);
  }
});

test("a length of one's own reaches `apply` as it was written", async () => {
  expect([await received({ kind: 'length' }, '5%'), await received({ kind: 'length' }, -3)]).toEqual(['5%', -3]);
  await expect(received({ kind: 'length', min: 0 }, -3)).rejects.toThrow('pixels from 0');
});

test('steps reach `apply` as a list, with their inputs in place', async () => {
  const apply = (image, { look }) => image.apply(look);
  await withOwn({ parameters: { look: { kind: 'steps' } }, apply }, async (kiln) => {
    const step = { op: 'my.own', look: [{ op: 'combine', image: 'ten', mode: 'add' }] };
    const { data } = await gray(kiln, 5)
      .apply([step], { inputs: { ten: gray(kiln, 10) } })
      .pixels();
    expect(data[0]).toBe(15);
  });
});

test("steps within a step of one's own are bounded in depth and in number", async () => {
  await withOwn({ parameters: { look: { kind: 'steps' } }, apply: (image) => image }, (kiln) => {
    const looped = { op: 'my.own' };
    looped.look = [looped];
    expect(() => gray(kiln, 5).apply([looped])).toThrow(/my.own: look must be a list of steps, nested at most 3 deep/);
    const crowded = { op: 'my.own', look: Array(100_000).fill({ op: 'invert' }) };
    expect(() => gray(kiln, 5).apply([crowded])).toThrow('100001 steps are over the limit');
  });
});

/** What `apply` is given for a parameter that is declared and given so. */
function received(declared, value) {
  const apply = vi.fn((image) => image);
  return withOwn({ parameters: { it: declared }, apply }, (kiln) => {
    gray(kiln, 0).apply([{ op: 'my.own', it: value }]);
    return apply.mock.calls[0][1].it;
  });
}

test.each([
  [{ kind: 'number' }, -1e30, Number.NaN, 'a number'],
  [{ kind: 'number', min: 0 }, 0, -1, 'a number from 0 up'],
  [{ kind: 'integer', max: 3 }, 3, 2.5, 'a whole number up to 3'],
  [{ kind: 'boolean' }, false, 'false', 'true or false'],
  [{ kind: 'choice', choices: ['soft', 'hard'] }, 'hard', 'medium', 'one of soft, hard'],
  [{ kind: 'text' }, '', 3, 'text'],
  [{ kind: 'color' }, 'teal', 'tael', 'a CSS colour'],
  [{ kind: 'vec2', min: 0, max: 1 }, [0, 1], [0, 1, 1], 'a list of 2, each a number from 0 to 1'],
  [{ kind: 'list' }, [1, 2, 3], [1, '2'], 'a list, each a number'],
  [{ kind: 'matrix' }, [[1], [2]], [[1], [2, 3]], 'equally long rows'],
  [{ ...gain.parameters.gains, max: 9 }, [9, 9, 9], [10, 0, 0], 'a list of 3, each a number from 0 to 9'],
])('a parameter %j takes %j, and refuses %j', async (declared, good, bad, expected) => {
  expect(await received(declared, good)).toEqual(good);
  expect(await received({ ...declared, default: good })).toEqual(good);
  await expect(received(declared, bad)).rejects.toEqual(
    failure('invalid-parameter', expect.stringContaining(`step 1: my.own: it must be ${expected}`)),
  );
  await expect(received({ ...declared, default: bad })).rejects.toThrow(`my.own: it: default must be ${expected}`);
});

test('a number is taken just where it lies within whichever ends its range has', async () => {
  const end = fc.option(fc.integer({ min: 0, max: 3 }), { nil: undefined });
  const property = fc.asyncProperty(end, end, fc.integer({ min: -4, max: 4 }), async (below, max, value) => {
    const min = below && -below;
    const outcome = await received({ kind: 'number', min, max }, value).catch(({ code }) => code);
    expect(outcome).toBe(value < min || value > max ? 'invalid-parameter' : value);
  });
  await fc.assert(property, { seed: 15, numRuns: 60 });
});

test('a missing parameter, an unknown one and another engine’s image are refused', async () => {
  const layer = gray(await engineFor('cpu'), 0);
  await withEngine({ backend: 'cpu', operations: [stamp] }, (kiln) => {
    const applying = (parameters) => () => gray(kiln, 0).apply([stamp.step(parameters)]);
    expect(applying({})).toThrow('my.stamp: layer is missing');
    expect(applying({ opacty: 1 })).toThrow('did you mean opacity?');
    expect(applying({ layer })).toThrow('my.stamp: layer belongs to another engine');
  });
});

test.each([
  [[declare({ name: 'sepia' })], 'the name "sepia" is taken by a built-in operation; give yours a prefix'],
  [[declare({ name: 'overwrite' })], `the name "overwrite" is kept for Kiln's own operations and flags`],
  [[declare(), declare()], 'the name "my.own" is taken by another of the operations'],
  [[declare({ name: 'my.soft-glow' })], 'name must be a prefix, a dot and a name in camel case'],
  [[declare({ name: undefined })], 'name is missing'],
  [[declare({ apply: undefined })], 'my.own: apply is missing'],
  [[declare({ paramters: {} })], 'did you mean parameters?'],
  [[declare({ bare: 'amount' })], 'my.own: bare must be one of its parameters'],
  [[declare({ parameters: { op: { kind: 'text' } } })], `a parameter's name must be`],
  [[declare({ parameters: { amount: 1 } })], 'my.own: amount: it must be an object with a kind, got 1'],
  [[declare({ parameters: { amount: { kind: 'float' } } })], 'kind must be one of number, integer'],
  [[declare({ parameters: { amount: { kind: 'number', min: 2, max: 1 } } })], 'max must be at least min'],
  [[declare({ parameters: { mode: { kind: 'choice' } } })], 'choices must be a list of names'],
  [[declare({ parameters: { logo: { kind: 'image', default: 'a.png' } } })], 'default must be left out'],
  [[gain], 'expected what customOperation() returns, got an instance of PixelFunction'],
])('a bad declaration is refused as the engine starts (%#)', async (operations, message) => {
  await expect(createEngine({ backend: 'cpu', operations })).rejects.toEqual(
    failure('invalid-operation', expect.stringContaining(message)),
  );
});

const foreign = gray(await engineFor('cpu'), 0);

test.each([
  [() => {}, 'operation-failed', 'apply must give an image, got undefined'],
  [
    () => Promise.reject(new Error('late')),
    'operation-failed',
    'apply must give an image, got a promise; it cannot be async',
  ],
  [
    () => foreign,
    'operation-failed',
    "apply gave another engine's image; make the result from the image that it is given",
  ],
  [(image) => image.blurr(), 'operation-failed', 'image.blurr is not a function'],
  [(image) => image.boxBlur('2'), 'invalid-parameter', expect.stringMatching(/^boxBlur: radius must be/)],
  [
    (image) => image.apply([{ op: 'my.own' }]),
    'operation-failed',
    'operations are nested over 64 deep; does my.own call itself for ever?',
  ],
])('an operation that goes wrong is named, each time (%#)', (apply, code, reason) =>
  withOwn({ apply }, (kiln) => {
    for (let i = 0; i < 2; i++) {
      const error = vi.fn(() => gray(kiln, 0).apply([{ op: 'my.own' }]));
      expect(error).toThrow(failure(code, expect.stringMatching(/^step 1: my\.own: /)));
      expect(error.mock.results[0].value.message.slice('step 1: my.own: '.length)).toEqual(reason);
    }
  }),
);

test('an operation may call itself, as long as it ends', () => {
  const apply = (image) => (image.width > 1 ? image.resize({ scale: 0.5 }).apply([{ op: 'my.own' }]) : image);
  return withOwn({ apply }, (kiln) => expect(gray(kiln, 0).apply([{ op: 'my.own' }]).width).toBe(1));
});
