// Some functions that a synchronous call reaches need not be there until its result is asked for. Where a page's first
// chunk imports one, it gets a stub from src/browser/stubs.ts, which downloads the function's file.
import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { root } from './project.mjs';

/** Each kind of stub, with the files that get it and the files whose functions it stands for. */
const STUBS = [
  {
    stub: 'requestStub',
    importers: /^src\/api\/image\/image\.ts/,
    files: /^src\/api\/(files\/saving|image\/to-tensor)\./,
  },
];

const pathOf = (file) => relative(root, file).replaceAll(sep, '/');

function stubsFor(path, stub) {
  const names = readFileSync(join(root, path), 'utf8').match(/(?<=^export (function|const) )[a-z]\w*/gm);
  return [
    `import { ${stub} } from './src/browser/stubs.ts';`,
    "import { LazyModule } from './src/graph/on-demand.ts';",
    `const download = /* @__PURE__ */ new LazyModule('request', () => import('./${path}'));`,
    ...names.map((name) => `export const ${name} = /* @__PURE__ */ ${stub}(download, '${name}');`),
  ].join('\n');
}

export const onDemand = {
  name: 'on-demand',
  setup(build) {
    build.onResolve({ filter: /^\..*\.js$/, namespace: 'file' }, ({ kind, importer, path, resolveDir }) => {
      const file = pathOf(join(resolveDir, path)).replace(/\.js$/, '.ts');
      const rule = STUBS.find(({ importers, files }) => importers.test(pathOf(importer)) && files.test(file));
      return rule && kind === 'import-statement'
        ? { path: file, namespace: 'stubs', pluginData: rule.stub }
        : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'stubs' }, ({ path, pluginData }) => ({
      contents: stubsFor(path, pluginData),
      resolveDir: root,
    }));
  },
};
