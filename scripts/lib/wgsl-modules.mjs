// Turns a .wgsl file into a JavaScript module, for esbuild and for Vitest. src/wgsl/module.ts describes the directives.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { abiWgsl } from './abi.mjs';
import { loadSource } from './load-source.mjs';
import { filesUnder, root } from './project.mjs';

const { parseSource } = await loadSource('src/wgsl/declarations.ts');

export const WGSL_FILES = filesUnder('src').filter((path) => path.endsWith('.wgsl'));

/** A file's directives, and its text with those lines left empty. `path` is from the project's root. */
export function readWgsl(path) {
  const imports = [];
  const expects = [];
  const text = readFileSync(join(root, path), 'utf8')
    .replaceAll('\r', '')
    .replace(/^#.*/gm, (line) => {
      const [, directive, list, from, as] =
        /^#(import|expect) (\w+(?:, \w+)*)(?: from (\S+)(?: as (\w+))?)?$/.exec(line) ?? [];
      if (!directive || (directive === 'import') !== Boolean(from)) {
        throw new Error(`${path}: expected "#import names from path" or "#expect names", got "${line}"`);
      }
      const names = list.split(', ');
      if (from) imports.push({ names, as, from: from === 'abi' ? from : resolveImport(path, from) });
      else expects.push(...names);
      return '';
    });
  return { imports, expects, source: parseSource({ name: path, text }) };
}

function resolveImport(importer, from) {
  const path = `${posix.join(from.startsWith('.') ? posix.dirname(importer) : 'src', from)}.wgsl`;
  if (!existsSync(join(root, path)))
    throw new Error(`${importer} imports ${from}, and there is no ${path}; a path has no extension`);
  return path;
}

/** Without comments or indents. */
function textOf(path) {
  return readWgsl(path).source.code.replace(/^\s+| +$/gm, '');
}

/** A page downloads the files of one folder together. Every kernel needs the grid, and few the rest of its folder. */
function downloadOf(path) {
  return path === 'src/kernel-kit/workgroup/grid.wgsl' ? 'src/kernel-kit/image' : posix.dirname(path);
}

function filesOf(download) {
  return WGSL_FILES.filter((path) => downloadOf(path) === download);
}

/** With `deferred`, the file's text is left to a chunk of their own. */
export function moduleOfWgsl(file, { deferred = false } = {}) {
  const path = relative(root, file).replaceAll(sep, '/');
  const { imports } = readWgsl(path);
  const specifier = (to) => JSON.stringify(`./${posix.relative(posix.dirname(path), to)}`);
  const lines = [`import { fileModule, instanceOf } from ${specifier('src/wgsl/module.ts')};`];
  const modules = imports.flatMap(({ names, from, as }, i) => {
    if (from === 'abi') {
      return names.map((name) => {
        if (!abiWgsl(name)) throw new Error(`${path} imports ${name}, which src/core/abi.ts lacks`);
        return `/* @__PURE__ */ fileModule('${name}', '${abiWgsl(name)}')`;
      });
    }
    lines.push(`import module${i} from ${specifier(from)};`);
    return as ? `/* @__PURE__ */ instanceOf(module${i}, '${as}')` : `module${i}`;
  });
  const download = downloadOf(path);
  if (deferred) lines.push(`import download from 'download:${download}';`);
  const args = [WGSL_FILES.indexOf(path), deferred ? 'download' : JSON.stringify(textOf(path)), ...modules];
  return [...lines, `export default /* @__PURE__ */ fileModule(${args.join(', ')});`].join('\n');
}

export function wgslPlugin(options) {
  return {
    name: 'wgsl-modules',
    setup(build) {
      build.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({ contents: moduleOfWgsl(path, options) }));
      build.onResolve({ filter: /^(download|shaders):/ }, ({ path }) => {
        const [namespace, folder] = path.split(':');
        return { path: folder, namespace };
      });
      build.onLoad({ filter: /./, namespace: 'download' }, ({ path }) => ({
        contents: `export default () => import('shaders:${path}');`,
      }));
      build.onLoad({ filter: /./, namespace: 'shaders' }, ({ path }) => {
        const texts = filesOf(path).map((file) => [WGSL_FILES.indexOf(file), textOf(file)]);
        return { contents: `export default ${JSON.stringify(Object.fromEntries(texts))};` };
      });
    },
  };
}
