// Turns a .wgsl file into a JavaScript module, for esbuild and for Vitest. src/wgsl/module.ts describes the directives.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { abiWgsl } from './abi.mjs';
import { loadSource } from './load-source.mjs';
import { filesUnder, pathOf, root } from './project.mjs';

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

/** For a page: with a space only between two words, or between two operators. */
function squeezed(text) {
  return text.replace(/(?<=\w)\s+(?!\w|\s)|(?<![\w\s])\s+(?=[\w(){}[\]@])|(?<=[(){}[\],;:])\s+/g, '');
}

/** The download that all kernels need. */
export const KIT_SHADERS = 'shaders:src/kernel-kit/image';

/** A page downloads the files of one folder together. Every kernel needs the grid, and few the rest of its folder. */
function downloadOf(path) {
  return path === 'src/kernel-kit/workgroup/grid.wgsl' ? KIT_SHADERS : `shaders:${posix.dirname(path)}`;
}

const PRELUDE = `import { deferredModule, fileModule, instanceOf } from ${JSON.stringify(join(root, 'src/wgsl/module.ts'))};`;

/** The code of a file's text and of its imports, given that of each file's module. */
function partsOf(path, moduleOf, text = textOf(path)) {
  const modules = readWgsl(path).imports.flatMap(({ names, from, as }) => {
    if (from !== 'abi') return as ? `/* @__PURE__ */ instanceOf(${moduleOf(from)}, '${as}')` : moduleOf(from);
    return names.map((name) => {
      if (!abiWgsl(name)) throw new Error(`${path} imports ${name}, which src/core/abi.ts lacks`);
      return `/* @__PURE__ */ fileModule('${name}', '${abiWgsl(name)}')`;
    });
  });
  return [JSON.stringify(text), ...modules].join(', ');
}

export function moduleOfWgsl(file) {
  const path = pathOf(file);
  const lines = [PRELUDE];
  const parts = partsOf(path, (from) => {
    const name = `module${lines.length}`;
    lines.push(`import ${name} from './${posix.relative(posix.dirname(path), from)}';`);
    return name;
  });
  return [...lines, `export default /* @__PURE__ */ fileModule(${WGSL_FILES.indexOf(path)}, ${parts});`].join('\n');
}

function deferredModuleOf(path, download = `() => import('${downloadOf(path)}')`) {
  return `/* @__PURE__ */ deferredModule(${WGSL_FILES.indexOf(path)}, ${download})`;
}

function moduleOfDownload(download) {
  const files = WGSL_FILES.filter((path) => downloadOf(path) === download);
  // esbuild miscompiles a module that imports itself.
  const moduleOf = (path) => deferredModuleOf(path, files.includes(path) ? 'itself' : undefined);
  const members = files.map(
    (path) => `${WGSL_FILES.indexOf(path)}: [${partsOf(path, moduleOf, squeezed(textOf(path)))}]`,
  );
  return `${PRELUDE} const itself = async () => ({ default: files }), files = { ${members.join(', ')} }; export default files;`;
}

/** With `deferred`, all but each file's key is left to its download. */
export function wgslPlugin({ deferred = false, prelude = '' } = {}) {
  return {
    name: 'wgsl-modules',
    setup(build) {
      build.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({
        contents: deferred ? `${PRELUDE} export default ${deferredModuleOf(pathOf(path))};` : moduleOfWgsl(path),
      }));
      build.onResolve({ filter: /^shaders:/ }, ({ path }) => ({ path, namespace: 'shaders' }));
      build.onLoad({ filter: /./, namespace: 'shaders' }, ({ path }) => ({
        contents: prelude + moduleOfDownload(path),
        resolveDir: root,
      }));
    },
  };
}
