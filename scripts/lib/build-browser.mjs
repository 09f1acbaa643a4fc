// Builds dist/browser: modules that a page can load as they are, and that a bundler can take in with no set-up.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as esbuild from 'esbuild';
import { finishChunks } from './finish-chunks.mjs';
import { onDemand } from './on-demand.mjs';
import { fingerprint, pathOf, root } from './project.mjs';
import { KIT_SHADERS, wgslPlugin } from './wgsl-modules.mjs';

const ENTRY_POINTS = {
  core: 'src/browser/core.ts',
  index: 'src/browser/index.ts',
  scene: 'src/scene/index.ts',
  vision: 'src/vision/index.ts',
};
/** What the index has over the core. As an entry point each gets a chunk, which a bundler leaves out if it is not used. */
const EXTRAS = {
  'extras/listing': 'src/api/listing.ts',
  'extras/operation': 'src/api/custom/operation.ts',
  'extras/pixel-function': 'src/api/custom/pixel-function.ts',
  'extras/recipe-file': 'src/operations/recipe-file.ts',
  'extras/trace': 'src/plan/trace.ts',
};
const GPU_BACKEND = 'src/gpu/gpu-backend.ts';
const CPU_BACKEND = 'src/cpu/cpu-backend.ts';
const STUBS = 'src/browser/stubs.ts';
const NEEDS_GPU = /^src\/(gpu\/(tiling\/|commands\/pass-timer)|api\/custom\/kernel)/;

/** The parser alone. The package's main file is larger, and hides its imports from a program's own bundler. */
export const ALIASES = { 'jsonc-parser': './node_modules/jsonc-parser/lib/esm/impl/parser.js' };

/** What both backends use. Every page loads it, and a chunk of its own would compress badly. */
const OF_BOTH_BACKENDS = [
  'src/core/async/idle-timer.ts',
  'src/graph/needs.ts',
  'src/plan/lifetimes.ts',
  'src/plan/profile.ts',
  'src/plan/value-cache.ts',
];

const importsOf = (paths) => paths.map((path) => `import './${path}';`).join('');
const IMPORT_FIRST_CHUNK = importsOf([ENTRY_POINTS.core, ...OF_BOTH_BACKENDS]);

/**
 * esbuild gives a chunk to each set of entry points that share code, and a dozen small files compress far worse than
 * one. So every entry point is made to import the core, whose code then falls into a single chunk.
 * The same goes for the GPU backend, and the parts that only it leads to.
 */
const oneFirstChunk = {
  name: 'one-first-chunk',
  setup(build) {
    build.onResolve({ filter: /\.[jt]s$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import' && kind !== 'entry-point') return undefined;
      const file = join(resolveDir, path).replace(/\.js$/, '.ts');
      return { path: pathOf(file), namespace: 'entry' };
    });
    build.onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => ({
      contents: [
        IMPORT_FIRST_CHUNK,
        NEEDS_GPU.test(path) ? importsOf([GPU_BACKEND]) : '',
        // Other shaders name these only once they have come, which would cost a round trip. A failure comes again then.
        path === GPU_BACKEND ? `import('${KIT_SHADERS}').catch(() => {});` : '',
        // Nothing else uses it until lift-methods.mjs has run.
        path === CPU_BACKEND ? `export { methodStub } from './${STUBS}';` : '',
        `export ${path.startsWith('src/generated/') ? '{ default }' : '*'} from './${path}';`,
      ].join('\n'),
      resolveDir: root,
    }));
  },
};

/** Gives each importer its own copy of the constants, so that those which only later chunks use go with those chunks. */
const ownConstants = {
  name: 'own-constants',
  setup(build) {
    build.onResolve({ filter: /\/abi\.js$/ }, ({ importer }) => ({
      path: join(root, 'src/core/abi.ts'),
      suffix: `?${pathOf(importer)}`,
    }));
  },
};

/** The libraries are bundled, since a plain module script cannot import a package by name. Their licences go along. */
export function licencesOf(inputs) {
  const folders = inputs.flatMap((path) => /^(?!\(disabled\)).*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((it) => /^licen[cs]e/i.test(it));
    return `${name} ${version}\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : license}`;
  });
}

export async function buildBrowser() {
  const { metafile, outputFiles } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: { ...ENTRY_POINTS, ...EXTRAS },
    outdir: 'dist/browser',
    chunkNames: `chunks-${fingerprint().slice(0, 8)}/[name]-[hash]`,
    bundle: true,
    splitting: true,
    minifySyntax: true,
    sourcemap: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    alias: ALIASES,
    plugins: [wgslPlugin({ deferred: true, prelude: IMPORT_FIRST_CHUNK }), onDemand, oneFirstChunk, ownConstants],
    // That import is bare, of a package that has no side effects.
    logOverride: { 'ignored-bare-import': 'silent' },
    metafile: true,
    write: false,
  });
  for (const { path, code, map } of await finishChunks(
    outputFiles.filter((it) => !dirname(it.path).endsWith('extras')),
  )) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
    writeFileSync(`${path}.map`, map);
  }
  writeFileSync(join(root, 'dist/browser/licenses.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n'));
}
