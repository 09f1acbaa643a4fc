import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

/** From the bottom up. A folder imports from itself and from the lines above its own. */
const LAYERS = [
  ['generated'],
  ['core'],
  ['wgsl', 'samples'],
  ['formats', 'compiler'],
  ['graph'],
  ['plan'],
  ['gpu', 'cpu'],
  ['kernel-kit'],
  ['kernels'],
  ['custom'],
  ['operations'],
  ['runtime'],
  ['api'],
  ['scene', 'vision'],
  ['node', 'browser'],
  ['batch'],
  ['queue'],
  ['cli'],
];
const NODE_ONLY = ['node', 'batch', 'queue', 'cli'];

const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

const files = readdirSync(join(ROOT, 'src'), { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !path.startsWith('generated/'));
const textOf = (path) => readFileSync(join(ROOT, 'src', path), 'utf8');

const imports = files.flatMap((path) => {
  const found = textOf(path).matchAll(/(?:from |import\()'([^']+)'/g);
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

/** For each file, those that it loads at run time. Imports of types alone are gone by then. */
async function loadedByEach() {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['node/index', 'browser/index', 'scene/index', 'vision/index', 'batch/index', 'cli/main'].map(
      (it) => `src/${it}.ts`,
    ),
    ...{ bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external', outdir: 'out' },
    ...{ loader: { '.wgsl': 'empty' }, metafile: true, write: false, logLevel: 'silent' },
  });
  const pathsOf = ({ imports }) => imports.filter(({ external }) => !external).map(({ path }) => path);
  return new Map(Object.entries(metafile.inputs).map(([path, input]) => [path, pathsOf(input)]));
}

test('no file imports itself at run time, by any way round', async () => {
  const loads = await loadedByEach();
  const cycles = [];
  const done = new Set();
  function visit(path, trail) {
    if (trail.includes(path)) cycles.push([...trail.slice(trail.indexOf(path)), path].join(' → '));
    else if (!done.has(path)) {
      for (const next of loads.get(path)) visit(next, [...trail, path]);
      done.add(path);
    }
  }
  for (const path of loads.keys()) visit(path, []);
  expect(loads.size).toBeGreaterThan(300);
  expect(cycles).toEqual([]);
});

test('no two exported types have the same name', () => {
  const names = files
    .filter((path) => !path.endsWith('.as.ts') && !path.endsWith('.d.ts'))
    .flatMap((path) => [...new Set(textOf(path).match(/(?<=^export (?:class|interface|type) )\w+/gm))]);
  expect(names.filter((name, i) => names.indexOf(name) < i)).toEqual([]);
});
