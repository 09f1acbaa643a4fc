import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseObj } from '../../src/scene/index.ts';
import { checkProperty, expectKilnError } from '../support/expectations.js';

const VERTICES = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

const EXPORTED = `# An exporter's banner
mtllib my model.mtl
o Plane.001
v -1.000000 -1.000000 0.000000
v 1.000000 -1.000000 0.000000
v 1.000000 1.000000 0.000000
v -1.000000 1.000000 0.000000
vt 0 0
vt 1 0 0
vt 1 1
vt 0.5
vn 0 0 1
g front side
usemtl Paint#2
s off
f 1/1/1 2/2/1 3/3/1 4/4/1
l 1 2
`;

/** One of the mesh's lists, corner by corner. */
function unindexed(mesh, name, size) {
  return [...mesh.indices].flatMap((index) => [...mesh[name].subarray(size * index, size * (index + 1))]);
}

/** Twice the signed area of each triangle, seen along z. */
function areasOf(mesh) {
  const corners = unindexed(mesh, 'positions', 3);
  return Array.from({ length: corners.length / 9 }, (_, i) => {
    const [ax, ay, , bx, by, , cx, cy] = corners.slice(9 * i);
    return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
  });
}

function polygon(points) {
  return `${points.map(([x, y]) => `v ${x} ${y} 0\n`).join('')}f ${points.map((_, i) => i + 1).join(' ')}`;
}

test('an exported quad gives two triangles that share their vertices', () => {
  const mesh = parseObj(EXPORTED);
  expect([...mesh.indices]).toEqual([0, 1, 2, 0, 2, 3]);
  expect([...mesh.positions]).toEqual([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
  expect([...mesh.uvs]).toEqual([0, 0, 1, 0, 1, 1, 0.5, 0]);
  expect([...mesh.normals]).toEqual([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
});

test.each([
  ['CRLF', `${VERTICES}f 1 2 3\n`.replaceAll('\n', '\r\n')],
  ['CR', `${VERTICES}f 1 2 3`.replaceAll('\n', '\r')],
  ['tabs and comments', `${VERTICES}\n \tf\t1  2 3 # the only face\n#end`],
  ['a byte order mark', Buffer.from(`\ufeff${VERTICES}f 1 2 3`)],
  ['UTF-16', Buffer.from(`\ufeff${VERTICES}f 1 2 3`, 'utf16le')],
  ['a Latin-1 name', Buffer.from(`o W\xfcrfel\n${VERTICES}f 1 2 3`, 'latin1')],
  ['an ArrayBuffer', new TextEncoder().encode(`${VERTICES}f 1 2 3`).buffer],
  ['padding at the end', `${VERTICES}f 1 2 3\n\x1a\0\0`],
  ['relative indices', `v 9 9 9\n${VERTICES}f -3 -2 -1\nv 8 8 8`],
  ['a face before its vertices', `f 1 2 3\n${VERTICES}`],
  ['continued lines', `${VERTICES}f 1 \\\n 2\\\n3`],
  ['a path that ends in a backslash', `mtllib C:\\models\\\n${VERTICES}f 1 2 3`],
  ['empty and zero slots', `${VERTICES}f 1// 2/ 3/0/0`],
  ['weights, colours and exponents', 'v 0 0. .0 1\nv +1E0 0 0 0.5 0.5 0.5\nv 0 10e-1 0\nf 1 2 3'],
])('a file with %s is read', (_, source) => {
  const mesh = parseObj(source);
  expect(unindexed(mesh, 'positions', 3)).toEqual(TRIANGLE);
  expect(Object.keys(mesh)).toEqual(['positions', 'indices']);
});

test('corners with no normal, or one that is not a number, get a zero one', () => {
  const mesh = parseObj(`${VERTICES}vn 0 0 1\nvn -1.#IND00 nan -nan(ind)\nf 1//1 2//2 3`);
  expect(unindexed(mesh, 'normals', 3)).toEqual([0, 0, 1, 0, 0, 0, 0, 0, 0]);
});

test('a concave face is covered exactly, whichever way it winds', () =>
  checkProperty(
    fc.record({
      radii: fc.array(fc.integer({ min: 10, max: 99 }), { minLength: 4, maxLength: 40 }),
      turn: fc.constantFrom(1, -1),
    }),
    async ({ radii, turn }) => {
      const step = (turn * 2 * Math.PI) / radii.length;
      const areas = areasOf(parseObj(polygon(radii.map((r, i) => [r * Math.cos(i * step), r * Math.sin(i * step)]))));
      const whole = radii.reduce((sum, r, i) => sum + r * radii.at(i - 1) * Math.abs(Math.sin(step)), 0);
      expect(areas).toHaveLength(radii.length - 2);
      expect(areas.reduce((sum, area) => sum + Math.abs(area), 0) / whole).toBeCloseTo(1, 5);
    },
    200,
  ));

test('a face with a hole, joined to its rim by a doubled edge, leaves the hole open', () => {
  const rim = [
    [0, 0],
    [6, 0],
    [6, 6],
    [0, 6],
    [0, 0],
  ];
  const hole = [
    [2, 2],
    [2, 4],
    [4, 4],
    [4, 2],
    [2, 2],
  ];
  const points = [...rim, ...hole];
  for (let start = 0; start < points.length; start++) {
    const areas = areasOf(parseObj(polygon([...points.slice(start), ...points.slice(0, start)])));
    expect(areas.reduce((sum, area) => sum + Math.abs(area), 0)).toBe(2 * (36 - 4));
  }
});

test.each([
  ['v 1 2', 'line 4: expected 3 or more numbers after v, got 2'],
  ['v 1 two 3', 'line 4: expected a finite number, got "two"'],
  ['v 1,5 2 3', 'got "1,5"'],
  ['v 1 nan 3', 'got "nan"'],
  ['v 1 1e39 3', 'got "1e39"'],
  ['v 0x10 0 0', 'got "0x10"'],
  ['f 1 2', 'line 4: expected a face of 3 or more corners, got 2'],
  ['\nf 1 2 4', 'line 5: expected a vertex number of at most 3, got 4'],
  ['f 0 1 2', 'line 4: expected a vertex number from 1 up'],
  ['f 1 2 -4', 'back to -3, got -4'],
  ['f 1/1 2/1 3/1', 'expected a texture coordinate number of at most 0, got 1'],
  ['vn 0 0 1\nf 1//1 2//1 3//2', 'line 5: expected a normal number of at most 1, got 2'],
  ['f 1 2 3.5', 'expected a corner such as'],
  ['f 1/1/1/1 2 3', 'expected a corner such as'],
  ['<html>', 'line 4: expected a statement such as v, vt, vn or f, got "<html>"'],
  ['l 1 2', 'has no faces'],
])('%j is named as broken', (line, message) =>
  expectKilnError(() => parseObj(VERTICES + line, 'cube.obj'), 'damaged-file', 'cube.obj', message),
);

test('only text and bytes are taken', () => expectKilnError(() => parseObj({}), 'invalid-parameter', 'parseObj'));

test('a damaged file gives a sound mesh or a named error', () => {
  const insert = fc.oneof(
    fc.constantFrom('', '/', '-', '\\\n', '\n', ' 1', '9e99', '99999999999', '#', 'f '),
    fc.string(),
  );
  const edits = fc.array(fc.tuple(fc.nat(EXPORTED.length), fc.nat(4), insert), { minLength: 1, maxLength: 4 });
  return checkProperty(
    edits,
    async (list) => {
      const text = list.reduce((it, [at, cut, put]) => it.slice(0, at) + put + it.slice(at + cut), EXPORTED);
      let mesh;
      try {
        mesh = parseObj(text);
      } catch (error) {
        return void expect(error).toMatchObject({ name: 'KilnError', code: 'damaged-file' });
      }
      expect(mesh.indices.length % 3).toBe(0);
      expect(Math.max(...mesh.indices)).toBeLessThan(mesh.positions.length / 3);
      expect([mesh.positions, mesh.normals, mesh.uvs].every((it) => it?.every(Number.isFinite) ?? true)).toBe(true);
    },
    2000,
  );
});
