// Some code that a synchronous call reaches need not be there until a result is asked for. A page's first chunk gets a
// copy of its file with stubs from src/browser/stubs.ts, which download the file itself.
import { readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import * as esbuild from 'esbuild';
import { parseAst } from 'vite';
import { filesUnder, pathOf, root } from './project.mjs';

const textOf = (path) => readFileSync(join(root, path), 'utf8');

const REQUEST = { importer: 'src/api/image/image.ts', stub: 'requestStub' };

/** Files from which `importer` takes only functions that this stub can stand for. */
const FUNCTIONS = {
  'src/api/files/saving.ts': REQUEST,
  'src/api/image/to-planes.ts': REQUEST,
  'src/api/image/to-tensor.ts': REQUEST,
  'src/api/image/to-video-frame.ts': REQUEST,
  'src/api/image/trim-border.ts': REQUEST,
  'src/custom/map/map-pass.ts': { importer: 'src/api/array/map.ts', stub: 'nodeStub' },
  'src/kernels/array/fft/fft.ts': { importer: 'src/api/array/fft.ts', stub: 'nodeStub' },
  'src/kernels/array/gather/gather.ts': { importer: 'src/api/array/array.ts', stub: 'nodeStub' },
  'src/kernels/array/reduce/locate.ts': { importer: 'src/api/array/array.ts', stub: 'nodeStub' },
};
const OPERATIONS = filesUnder('src/operations').filter((path) => /^ {2}onDemand:/m.test(textOf(path)));

function preludeOf(path, stub) {
  return `
    import { ${stub} } from ${JSON.stringify(join(root, 'src/browser/stubs.ts'))};
    import { LazyModule } from ${JSON.stringify(join(root, 'src/graph/on-demand.ts'))};
    const $file = /* @__PURE__ */ new LazyModule('request', () => import('./${path.split('/').pop()}'));`;
}

function functionStubs(path, { stub }) {
  const names = textOf(path).match(/(?<=^export function )\w+/gm);
  const stubs = names.map((name) => `export const ${name} = /* @__PURE__ */ ${stub}($file, '${name}');`);
  return [preludeOf(path, stub), ...stubs].join('\n');
}

/** The file, without the `lower` of each operation that loads on demand, or anything that only those use. */
async function operationStubs(path) {
  let { code } = await esbuild.transform(textOf(path), { loader: 'ts' });
  const exported = parseAst(code).body.flatMap(({ declaration }) => declaration?.declarations ?? []);
  for (const { id, init } of exported.reverse()) {
    const property = (name) => init.arguments?.[0]?.properties?.find(({ key }) => key?.name === name);
    if (!property('onDemand')) continue;
    const { start, end } = property('lower');
    code = `${code.slice(0, start)}lower: lowerStub($file, '${id.name}')${code.slice(end)}`;
  }
  return preludeOf(path, 'lowerStub') + (await esbuild.transform(code, { treeShaking: true })).code;
}

export const onDemand = {
  name: 'on-demand',
  setup(build) {
    build.onResolve({ filter: /^\..*\.js$/ }, ({ kind, importer, path, resolveDir }) => {
      const file = pathOf(join(resolveDir, path)).replace(/\.js$/, '.ts');
      const isFunction = FUNCTIONS[file]?.importer === pathOf(importer);
      const isOperation = OPERATIONS.includes(file) && importer.endsWith(`${sep}index.ts`);
      return kind === 'import-statement' && (isFunction || isOperation)
        ? { path: file, namespace: 'stubs' }
        : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'stubs' }, async ({ path }) => ({
      contents: FUNCTIONS[path] ? functionStubs(path, FUNCTIONS[path]) : await operationStubs(path),
      // As TypeScript, it loses the imports that it no longer uses.
      loader: 'ts',
      resolveDir: dirname(join(root, path)),
    }));
  },
};
