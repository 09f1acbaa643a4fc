// How .wgsl files go into the browser's build: without comments, and with their functions loaded on demand.
import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { filesUnder, root } from './project.mjs';

/** Folders whose helpers reach the linker as they are written. Elsewhere, a helper may be a template. */
const PLAIN_FOLDERS = /^src\/kernels\/(compact|reduce|scan|sort)\//;
/** A function, from its attributes to the brace that closes it at the start of a line. */
const FUNCTION = /^(?:@.*\n)*fn .*[({]\n[\s\S]*?^}\n/gm;

function compact(code) {
  return code.replace(/ *\/\/.*/g, '').replace(/^\s+/gm, '');
}

function read(path) {
  return readFileSync(join(root, path), 'utf8').replaceAll('\r', '');
}

function isDeferred(path) {
  return path.endsWith('.wgsl') && (PLAIN_FOLDERS.test(path) || /^@compute/m.test(read(path)));
}

function moduleOf(path) {
  const code = read(path);
  if (!isDeferred(path)) return `export default ${JSON.stringify(compact(code))};`;
  const head = compact(code.replace(FUNCTION, '')) + (/@workgroup_size\([^)]*\)/.exec(code)?.[0] ?? '');
  const index = deferredIn(dirname(path)).indexOf(path);
  return `
    import { deferFunctions } from './src/wgsl/deferred.ts';
    const load = async () => (await import('functions:${dirname(path)}')).default[${index}];
    export default /* @__PURE__ */ deferFunctions(${JSON.stringify(head)}, load);`;
}

function deferredIn(folder) {
  return filesUnder(folder).filter(isDeferred);
}

/** An esbuild plugin. A kernel's folder is one download. */
export const browserShaders = {
  name: 'browser-shaders',
  setup(build) {
    build.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({
      contents: moduleOf(relative(root, path).replaceAll(sep, '/')),
      resolveDir: root,
    }));
    build.onResolve({ filter: /^functions:/ }, ({ path }) => ({ path: path.split(':')[1], namespace: 'functions' }));
    build.onLoad({ filter: /./, namespace: 'functions' }, ({ path }) => {
      const functions = deferredIn(path).map((file) => compact(read(file).match(FUNCTION)?.join('') ?? ''));
      return { contents: `export default ${JSON.stringify(functions)};` };
    });
  },
};
