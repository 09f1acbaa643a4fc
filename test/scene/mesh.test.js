import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DEEPEST_LEAF, LINK_COUNT_BITS } from '../../src/core/abi.ts';
import { buildBvh } from '../../src/kernels/scene/raycast/bvh.ts';
import { createMesh } from '../../src/scene/index.ts';
import { fromPixels } from '../reference/image.js';
import { renderMesh } from '../reference/scene.js';
import { describeBackends, engineFor, withEngine } from '../support/engines.js';
import { checkProperty, expectKilnError, expectPixels } from '../support/expectations.js';
import { channelOf, noise, seededRandom } from '../support/images.js';
import { torus } from '../support/scenes.js';

const CAMERA = { position: [1.2, -1.9, 2.1], target: [0.1, 0, 0], up: [0, 0.2, 1], fov: 50 };
const TRIANGLE = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] };
/** Hits are white, and misses black. */
const SILHOUETTE = { light: { ambient: 1 }, background: { top: [0, 0, 0], bottom: [0, 0, 0] } };

async function expectRendering(kiln, mesh, options, texture) {
  const image = createMesh(kiln, mesh).render({ ...options, texture: texture && kiln.fromPixels(texture) });
  expectPixels(await image.pixels(), renderMesh(mesh, { ...options, texture: texture && fromPixels(texture) }));
}

async function countMisses(kiln, mesh, options) {
  const pixels = await createMesh(kiln, mesh)
    .render({ ...SILHOUETTE, ...options })
    .pixels();
  return channelOf(pixels, 0).filter((level) => level !== 255).length;
}

/** A sheet with a vertex on the ray of each pixel of a square picture, at an uneven depth, so every ray is a tie. */
function sheetOnTheRays(side, scale, origin) {
  const random = seededRandom(side);
  const mesh = { positions: [], indices: [] };
  for (let y = -1; y <= side; y++) {
    for (let x = -1; x <= side; x++) {
      const ray = [(2 * x + 1) / side - 1, 1 - (2 * y + 1) / side, -1];
      const depth = scale * (1 + 0.3 * random());
      const at = mesh.positions.push(...ray.map((it, axis) => origin[axis] + it * depth)) / 3 - 1;
      if (x >= 0 && y >= 0) mesh.indices.push(at, at - 1, at - side - 2, at - 1, at - side - 3, at - side - 2);
    }
  }
  return mesh;
}

describeBackends('the mesh renderer', (kiln) => {
  test.each([
    ['nearest', 'u8'],
    ['bilinear', 'f32'],
  ])('matches every ray against every triangle, with a %s %s texture', (filter, format) => {
    const light = { direction: [1, -2, 3], ambient: 0.3 };
    const options = { width: 61, height: 43, camera: CAMERA, filter, light, background: { top: [1, 0, 0.5] } };
    return expectRendering(kiln, torus(16, 9), options, noise(5, 3, { format }));
  });

  test('finds the nearest of crossing triangles, and shades them flat', () =>
    checkProperty(
      fc.record({ seed: fc.nat(), count: fc.integer({ min: 1, max: 120 }), width: fc.integer({ min: 1, max: 30 }) }),
      ({ seed, count, width }) => {
        const random = seededRandom(seed);
        // They surround the camera, so some lie behind it.
        const positions = Array.from({ length: 9 * count }, () => 6 * random() - 3);
        const indices = Array.from({ length: 3 * count }, (_, i) => i);
        return expectRendering(kiln, { positions, indices }, { width, height: 19, camera: { ...CAMERA, aspect: 1.3 } });
      },
      8,
    ));

  test.each([
    [1, [0, 0, 0]],
    [1e-6, [0, 0, 0]],
    [1e9, [0, 0, 0]],
    [3.7, [100.1, -7.3, 55.5]],
  ])('lets no ray through a vertex or an edge, at a scale of %d', async (scale, position) => {
    const camera = { position, target: [position[0], position[1], position[2] - 1], fov: 90 };
    // At three times the size, other rays run along the edges.
    for (const side of [33, 99]) {
      expect(await countMisses(kiln, sheetOnTheRays(33, scale, position), { width: side, height: side, camera })).toBe(
        0,
      );
    }
  });

  test('sees no sky from inside a closed mesh', async () => {
    const camera = { position: [1, 0, 0], target: [1, 1, 0], up: [0, 0, 1], fov: 160 };
    expect(await countMisses(kiln, torus(64, 32), { width: 129, height: 129, camera })).toBe(0);
  });

  test('frames the whole mesh by default, in a wide picture or a tall one', async () => {
    const ring = torus(12, 6);
    const mesh = createMesh(kiln, { ...ring, positions: ring.positions.map((it) => 500 + 40 * it) });
    for (const [width, height] of [
      [60, 20],
      [20, 60],
    ]) {
      const levels = channelOf(await mesh.render({ width, height, ...SILHOUETTE }).pixels(), 0);
      const isOnBorder = (i) => [0, width - 1].includes(i % width) || i < width || i >= levels.length - width;
      expect(levels.filter((level, i) => level > 0 && isOnBorder(i))).toEqual([]);
      expect(levels.filter((level) => level > 0).length).toBeGreaterThan(60);
    }
  });

  test('draws nothing for triangles with no area', async () => {
    const mesh = { positions: [0, 0, 0, 1, 0, 0], indices: Array.from({ length: 60 }, (_, i) => Number(i % 7 === 0)) };
    expect(await countMisses(kiln, mesh, { width: 9, height: 9 })).toBe(81);
  });
});

test('the GPU renders the same in tiles', async () => {
  const render = (kiln) => createMesh(kiln, torus(8, 4)).render({ width: 203, height: 150, camera: CAMERA }).pixels();
  const tiled = await withEngine({ backend: 'gpu', memoryBudget: 2 ** 16 }, render);
  expectPixels(tiled, renderMesh(torus(8, 4), { width: 203, height: 150, camera: CAMERA }));
});

test("a hierarchy holds each triangle once, and stays within a ray's stack however lopsided the mesh is", () => {
  const sizes = Array.from({ length: 3000 }, (_, i) => 1e12 * 0.965 ** i);
  const positions = Float32Array.from(sizes.flatMap((it) => [it, 0, 0, it, it, 0, it, 0, it]));
  const { nodes, order } = buildBvh(
    positions,
    new Uint32Array(9000).map((_, i) => i),
  );
  const links = new Uint32Array(nodes.buffer);
  const trianglesUnder = (node, depth) => {
    expect(depth).toBeLessThanOrEqual(DEEPEST_LEAF);
    const [first, count] = [links[8 * node + 3] >> LINK_COUNT_BITS, links[8 * node + 3] % 2 ** LINK_COUNT_BITS];
    if (count > 0) return [...order.subarray(first, first + count)];
    return [first, first + 1].flatMap((child) => trianglesUnder(child, depth + 1));
  };
  expect(trianglesUnder(0, 0).sort((a, b) => a - b)).toEqual(sizes.map((_, i) => i));
});

describe('bad meshes', async () => {
  const kiln = await engineFor('cpu');

  test.each([
    [{ indices: [0, 1, 2, 0, 3, 1] }, /indices\[4\], in triangle 1, .* 3 vertices, got 3/],
    [{ indices: [0, -1, 2] }, /indices\[1\].*got -1/],
    [{ indices: [0, 1.5, 2] }, /indices\[1\].*got 1.5/],
    [{ indices: [0, 1] }, /length of indices.*got 2/],
    [{ indices: [] }, /length of indices.*got 0/],
    [{ indices: undefined }, /indices is missing/],
    [{ positions: [0, 0, 0, 1] }, /length of positions must be a multiple of 3, got 4/],
    [{ positions: [0, 0, 0, 1, Number.NaN, 0, 0, 1, 0] }, /positions\[4\].*got NaN/],
    [{ positions: 'cube' }, /positions must be an array/],
    [{ normals: [0, 0, 1] }, /length of normals must be 9.*got 3/],
    [{ uvs: [0, 0, 0, 0, 0, '1'] }, /uvs\[5\].*got "1"/],
    [{ uv: [] }, /unknown parameter "uv"/],
  ])('%j is refused', (change, message) =>
    expectKilnError(() => createMesh(kiln, { ...TRIANGLE, ...change }), 'invalid-parameter', message),
  );

  test.each([
    [{ width: 0 }, /width must be/],
    [{ camera: { position: [1, 1, 1], target: [1, 1, 1] } }, /position must be apart from the target/],
    [{ camera: { position: [0, 5, 0], target: [0, 0, 0] } }, /up must be a direction off the line of sight/],
    [{ camera: { fov: 180 } }, /camera: fov/],
    [{ light: { direction: [0, 0, 0] } }, /light: direction/],
    [{ texture: 'wood.png' }, /texture must be an image/],
  ])('rendering with %j is refused', (change, message) =>
    expectKilnError(
      () => createMesh(kiln, TRIANGLE).render({ width: 8, height: 8, ...change }),
      'invalid-parameter',
      message,
    ),
  );

  test('the engine must come first', () =>
    expectKilnError(() => createMesh(TRIANGLE), 'invalid-parameter', 'an engine'));
});
