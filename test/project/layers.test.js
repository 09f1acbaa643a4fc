import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

/** From the bottom up. A folder imports from itself and from the lines above its own. */
const LAYERS = [
  ['generated'],
  ['core'],
  ['wgsl', 'samples'],
  ['formats'],
  ['graph'],
  ['plan'],
  ['gpu', 'cpu'],
  ['kernel-kit'],
  ['kernels'],
  ['custom'],
  ['operations'],
  ['runtime'],
  ['api'],
  ['scene'],
  ['node', 'browser'],
  ['batch'],
  ['queue'],
  ['cli'],
];
const NODE_ONLY = ['node', 'batch', 'queue', 'cli'];

const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

const imports = readdirSync(join(ROOT, 'src'), { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !path.startsWith('generated/'))
  .flatMap((path) => {
    const found = readFileSync(join(ROOT, 'src', path), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g);
    return Array.from(found, ([, name]) => ({ path, name, folder: path.split('/')[0] }));
  });

test('imports point one way', () => {
  const breaches = imports.filter(({ path, name, folder }) => {
    const [target] = posix.join(posix.dirname(path), name).split('/');
    return name.startsWith('.') && target !== folder && !(layerOf(target) >= 0 && layerOf(target) < layerOf(folder));
  });
  expect(imports.length).toBeGreaterThan(500);
  expect(breaches).toEqual([]);
});

test("Node's modules and native packages stay out of the code that pages load", () => {
  const needsNode = (name) => isBuiltin(name) || ['sharp', 'webgpu', 'commander'].includes(name);
  expect(imports.filter(({ name, folder }) => needsNode(name) && !NODE_ONLY.includes(folder))).toEqual([]);
});
