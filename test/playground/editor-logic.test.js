import fc from 'fast-check';
import { createEngine } from 'kiln-gpu';
import { afterAll, expect, test } from 'vitest';
import { FAMILY_OF, suitsMask } from '../../playground/src/edit/families.ts';
import { LOOKS, setLook } from '../../playground/src/edit/looks/looks.ts';
import { cornersTool } from '../../playground/src/edit/placing/corners-tool.ts';
import { inside, reshaped, resized } from '../../playground/src/edit/placing/crop-box.ts';
import { unmoved } from '../../playground/src/edit/placing/tool.ts';
import { InnerSteps } from '../../playground/src/edit/steps/inner-steps.ts';
import { search } from '../../playground/src/edit/steps/search.ts';
import { StepRef } from '../../playground/src/edit/steps/step-owner.ts';
import { OPERATIONS } from '../../playground/src/model/steps.ts';
import { Workspace } from '../../playground/src/model/workspace.ts';
import { checkProperty } from '../support/expectations.js';
import { noise } from '../support/images.js';

const kiln = await createEngine({ backend: 'cpu' });
afterAll(() => kiln.dispose());

const ALL = [...FAMILY_OF.keys()];

function workspaceWith(steps) {
  const workspace = new Workspace(kiln, []);
  workspace.source = { name: 'in.png', image: kiln.fromPixels(noise(160, 120)) };
  workspace.append(steps);
  return workspace;
}

const refTo = (owner, index) => new StepRef(owner, owner.steps[index].step.id);
const opsOf = (steps) => steps.map(({ op }) => op);

test('every operation has a family of its own, and none falls under "Other"', () => {
  expect(ALL.toSorted()).toEqual([...OPERATIONS.keys()].toSorted());
  expect(ALL.filter((op) => FAMILY_OF.get(op) === 'Other')).toEqual([]);
});

test('every operation that is offered under a mask can be added there', () => {
  for (const op of ALL.filter(suitsMask)) {
    const mask = refTo(workspaceWith([{ op: 'underMask', luma: [0, 1], steps: [] }]), 0);
    new InnerSteps(mask, 'steps', (steps) => expect(mask.set({ steps }), op).toBeUndefined()).add(op);
    expect(opsOf(mask.values.steps)).toEqual([op]);
  }
});

test("under a mask too, a blur's radius takes the place of its sigma", () => {
  const mask = refTo(workspaceWith([{ op: 'underMask', luma: [0, 1], steps: [{ op: 'gaussianBlur', sigma: 2 }] }]), 0);
  const blur = refTo(new InnerSteps(mask, 'steps'), 0);
  expect(blur.set({ radius: 4 })).toBeUndefined();
  expect(blur.set({ radius: -4 })).toContain('got -4');
  expect(mask.values.steps).toEqual([{ op: 'gaussianBlur', radius: 4 }]);
});

test.each([
  ['mix', 'mix'],
  ['Gaussian Blur', 'gaussianBlur'],
  ['colour mixer', 'colorMixer'],
  ['greyscale', 'grayscale'],
  ['highlights', 'tone'],
  ['straighten', 'rotate'],
  ['negative', 'invert'],
  ['corners darkens', 'vignette'],
])('a search for "%s" finds %s first', (typed, op) => {
  expect(search(ALL, typed)[0]).toBe(op);
});

test('a tool shows the steps that leave its picture in place', () => {
  const mask = { op: 'underMask', luma: [0, 1], steps: [{ op: 'sepia' }] };
  const flip = { op: 'flip', axis: 'horizontal' };
  const workspace = workspaceWith([flip, mask, { op: 'vignette' }, flip, mask, { op: 'invert' }]);
  expect(opsOf(unmoved(refTo(workspace, 0)))).toEqual(['invert']);
  expect(opsOf(unmoved(refTo(workspace, 1)))).toEqual(['flip', 'underMask', 'vignette', 'invert']);
  expect(unmoved(refTo(workspace, 4))).toBeUndefined();
});

test('a drag mends corners that were stored wrongly', () => {
  const workspace = workspaceWith([{ op: 'rectify', corners: [[1, 'two']] }]);
  const step = refTo(workspace, 0);
  const { handles } = cornersTool(step).figure({ set: (changes) => step.set(changes) });
  handles[0].move([-5, 3]);
  expect(workspace.recipeSteps[0].corners.flat()).toEqual([15, 18, 139, 15, 139, 104, 20, 104]);
});

test('a dragged crop stays in the picture, holds its opposite sides and keeps its shape', () => {
  const picture = { width: 300, height: 200 };
  const whole = (min, max) => fc.integer({ min, max });
  const boxes = fc.record({ x: whole(0, 299), y: whole(0, 199), width: whole(20, 300), height: whole(20, 200) });
  const sides = fc.tuple(whole(-1, 1), whole(-1, 1)).filter((it) => it.some(Boolean));
  const cases = fc.tuple(
    boxes,
    sides,
    fc.tuple(whole(-400, 400), whole(-400, 400)),
    fc.constantFrom(0, 1, 1.5, 9 / 16),
  );
  const holds = async ([anyBox, [across, down], by, ratio]) => {
    const before = ratio ? reshaped(anyBox, ratio, picture) : inside(anyBox, picture);
    const { x, y, width, height } = resized(before, [across, down], by, picture, ratio || undefined);
    expect([x, y, width, height].every(Number.isInteger)).toBe(true);
    expect(Math.min(x, y, width - 1, height - 1, 300 - x - width, 200 - y - height)).toBeGreaterThanOrEqual(0);
    if (across) expect(across > 0 ? x : x + width).toBe(across > 0 ? before.x : before.x + before.width);
    if (down) expect(down > 0 ? y : y + height).toBe(down > 0 ? before.y : before.y + before.height);
    // Each side is rounded by up to half a pixel.
    if (ratio) expect(Math.abs(width - ratio * height)).toBeLessThanOrEqual((1 + ratio) / 2);
  };
  return checkProperty(cases, holds, 300);
});

test('every look runs, and takes the place of the last one unless the user has changed that', () => {
  const own = [{ op: 'invert' }];
  const workspace = workspaceWith(own);
  for (const look of Object.values(LOOKS)) {
    setLook(workspace, look);
    expect(workspace.recipeSteps).toEqual([...own, ...look]);
  }
  setLook(workspace, []);
  expect(workspace.recipeSteps).toEqual(own);

  setLook(workspace, LOOKS.Natural);
  refTo(workspace, 1).set({ shadows: 0.9 });
  const changed = workspace.recipeSteps;
  setLook(workspace, LOOKS.Film);
  expect(workspace.recipeSteps).toEqual([...changed, ...LOOKS.Film]);
});
