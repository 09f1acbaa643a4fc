import { expect, test } from 'vitest';
import { declarationOf, parseSource } from '../../src/wgsl/declarations.ts';
import { evaluateCount } from '../../src/wgsl/evaluate.ts';
import { layoutOf } from '../../src/wgsl/layout.ts';

const PRELUDE = `
  const F: f32 = 5;
  const SIDES = vec2u(8, 4);
  alias Pair = vec2<i32>;
  struct Shape { across: u32, down: u32 }`;

function declared(text) {
  const source = parseSource({ name: 'test', text: `${PRELUDE} ${text}` });
  return { source, it: declarationOf(source, 'it') };
}

test.each([
  ['1 + 2 * 3', 7],
  ['(1 + 2) * 3', 9],
  ['7 / 2', 3],
  ['u32(7.0 / 2 * 2)', 7],
  ['20 - 4 - 3', 13],
  ['1u << 4', 16],
  ['0x40 >> 2', 16],
  ['-(-7 % 4)', 3],
  ['~0u >> 28', 15],
  ['u32(ceil(F / 2))', 3],
  ['u32(round(2.5))', 2],
  ['SIDES.x * SIDES[1]', 32],
  ['(SIDES * 2).yx.x', 8],
  ['dot(SIDES, vec2u(1))', 12],
  ['Pair(3, 5).y', 5],
  ['Shape(2, 6).down', 6],
  ['array(1, 2)[1]', 2],
  ['select(1, 9, F > 4 && !false)', 9],
  ['clamp(40, 1, max(3, 32))', 32],
  ['countOneBits(0xffu)', 8],
])('the constant %s is %i', (expression, value) => {
  const { source, it } = declared(`const it = ${expression};`);
  expect(evaluateCount(source, it.value)).toBe(value);
});

// The figures follow from the table of alignments and sizes in the WGSL specification.
test.each([
  ['a: f32, b: vec3f, c: f32', [0, 16, 28], 32],
  ['a: vec2<u32>, b: f32', [0, 8], 16],
  ['a: mat3x3f, b: i32', [0, 48], 64],
  ['a: mat4x2<f32>, b: i32', [0, 32], 40],
  ['a: array<vec3f, SIDES.y>, b: atomic<u32>', [0, 64], 80],
  ['a: u32, b: Shape, c: Pair', [0, 4, 16], 24],
  ['@size(12) a: u32, b: u32, @align(32) c: u32', [0, 12, 32], 64],
])('the members %s lie at %j', (members, offsets, size) => {
  const { source, it } = declared(`struct Whole { ${members} } var<storage> it: Whole;`);
  const layout = layoutOf(source, it.type);
  expect([layout.members.map(({ offset }) => offset), layout.size]).toEqual([offsets, size]);
});
