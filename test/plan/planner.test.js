import { describe, expect, test } from 'vitest';
import {
  GRAY_OR_RGBA,
  Input,
  pointwiseNode,
  sameRegion,
  sourceNode,
  tileNode,
  wholeNodes,
} from '../../src/graph/nodes.ts';
import { bufferOf, planeOf, rgbaOf } from '../../src/graph/types.ts';
import { fuseRun } from '../../src/kernel-kit/fusion/fuse.ts';
import { deathsAfter } from '../../src/plan/lifetimes.ts';
import { planRequest } from '../../src/plan/planner.ts';
import { stagesOf } from '../../src/plan/stages.ts';

const SIZE = { width: 8, height: 4 };
const UNKNOWN = { opaque: false, gray: false };
const into = new Uint8Array();

function source(channels = 4) {
  return sourceNode({ ...rgbaOf(SIZE, 'u8', { opaque: channels < 4, gray: channels === 1 }), channels }, into);
}

function step(name, image, traits) {
  return pointwiseNode(image, { name, ...traits }, UNKNOWN);
}

function filter(name, images, access) {
  const inputs = images.map((image) => new Input(image, { needs: sameRegion, ...access }));
  return tileNode(inputs[0].node.type, { name, inputs, cost: 1 });
}

function kept(node) {
  return { kind: 'cached', type: node.type, pinned: true, origin: () => node };
}

function planOf(nodes, held = []) {
  const targets = nodes.map((node) => (node.node ? node : { node, into }));
  return planRequest(targets, { isHeld: (node) => held.includes(node), fuse: fuseRun });
}

const namesOf = (passes) => passes.map(({ kernel }) => kernel.name);
const labelsOf = (values) => values.map(({ label }) => label);

describe('passes', () => {
  test('a value that two branches share is computed once, before both', () => {
    const shared = filter('shared', [source()]);
    const plan = planOf([filter('join', [filter('left', [shared]), filter('right', [shared])])]);
    expect(namesOf(plan.passes)).toEqual(['shared', 'left', 'right', 'join']);
    expect(labelsOf(plan.passes[3].inputs)).toEqual(['pass 2 output', 'pass 3 output']);
    expect(labelsOf(plan.inputs)).toEqual(['source 1']);
  });

  test('a kernel with two outputs runs once', () => {
    const [first, second] = wholeNodes([bufferOf(4), bufferOf(8)], { name: 'both', inputs: [], cost: 1 });
    const plan = planOf([second, first]);
    expect(namesOf(plan.passes)).toEqual(['both']);
    expect(plan.reads.map(({ value }) => value.type.byteLength)).toEqual([8, 4]);
  });

  test('a chain longer than the call stack is planned', () => {
    let image = source();
    for (let i = 0; i < 30_000; i++) image = filter('step', [image]);
    expect(planOf([image]).passes).toHaveLength(30_000);
  });

  test('a pass belongs to the group of the first target that needs it', () => {
    const first = filter('first', [source()]);
    const plan = planOf([
      { node: first, group: 'a' },
      { node: filter('second', [first]), group: 'b' },
    ]);
    expect(plan.passes.map(({ group }) => group)).toEqual(['a', 'b']);
  });

  test('planning stops at what the backend holds, and marks what it is to hold', () => {
    const pinned = kept(filter('dear', [source()]));
    const result = filter('cheap', [pinned]);
    expect(planOf([result]).passes.map(({ outputs }) => outputs[0].cacheAs)).toEqual([[pinned], []]);
    const again = planOf([result], [pinned]);
    expect([namesOf(again.passes), labelsOf(again.inputs)]).toEqual([['cheap'], ['kept 1']]);
  });
});

describe('fusion', () => {
  test('steps in a row are one pass, which a filter ends', () => {
    const plan = planOf([step('d', filter('c', [step('b', step('a', source()))]))]);
    expect(namesOf(plan.passes)).toEqual(['a + b', 'c', 'd']);
  });

  test('a run never starts from a rounded result that happens to be asked for too', () => {
    const first = step('a', source());
    expect(namesOf(planOf([first, step('b', first)]).passes)).toEqual(['a', 'a + b']);
  });

  test('an isolated step starts from stored values', () => {
    const plan = planOf([step('c', step('b', step('a', source()), { isolated: true }))]);
    expect(namesOf(plan.passes)).toEqual(['a', 'b + c']);
  });

  test('a run too long for one shader is cut, with floats between its parts', () => {
    let image = source();
    for (let i = 0; i < 40; i++) image = step('s', image);
    expect(planOf([image]).passes.map(({ outputs }) => outputs[0].type.format)).toEqual(['f32', 'u8']);
  });
});

describe('layouts', () => {
  test('an image is converted for a kernel that does not accept its channels', () => {
    expect(namesOf(planOf([filter('any', [source(1)], { accepts: GRAY_OR_RGBA })]).passes)).toEqual(['any']);
    expect(namesOf(planOf([filter('rgba', [source(1)])]).passes)).toEqual(['to RGBA', 'rgba']);
    expect(namesOf(planOf([filter('any', [source(3)], { accepts: GRAY_OR_RGBA })]).passes)).toEqual(['to RGBA', 'any']);
  });

  test('a conversion fuses with the steps before it', () => {
    const gray = pointwiseNode(source(3), { name: 'gray' }, { opaque: true, gray: true });
    const plan = planOf([filter('rgba', [gray])]);
    expect([gray.type.channels, namesOf(plan.passes)]).toEqual([1, ['gray', 'rgba']]);
    expect(plan.passes[0].outputs[0].type.channels).toBe(4);
  });

  test('a plane of numbers is never taken for a picture', () => {
    expect(() => filter('rgba', [sourceNode(planeOf(SIZE, 'u32'), into)])).toThrow('8×4 u32 plane cannot be stored');
  });
});

describe('lifetimes', () => {
  const early = filter('early', [source()]);
  const chain = filter('last', [filter('later', [filter('middle', [early])]), early]);
  const deathsOf = (plan, steps = plan.passes.map((pass) => [pass])) => deathsAfter(plan, steps).map(labelsOf);

  test('a value dies after its last use', () => {
    expect(deathsOf(planOf([chain]))).toEqual([[], [], ['pass 2 output'], ['pass 1 output', 'pass 3 output']]);
  });

  test('what is read back or held never dies', () => {
    expect(deathsOf(planOf([chain, early])).flat()).toEqual(['pass 2 output', 'pass 3 output']);
    expect(deathsOf(planOf([filter('next', [kept(early)])])).flat()).toEqual([]);
  });

  test('a stage ends at a value that has a second use', () => {
    const plan = planOf([chain]);
    expect(stagesOf(plan).map(namesOf)).toEqual([['early'], ['middle', 'later', 'last']]);
    expect(deathsOf(plan, stagesOf(plan)).map(({ length }) => length)).toEqual([0, 3]);
  });
});
