// Builds dist/browser: modules that a page can load as they are, and that a bundler can take in with no set-up.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import * as esbuild from 'esbuild';
import { browserShaders } from './browser-shaders.mjs';
import { root } from './project.mjs';

const ENTRY_POINTS = { index: 'src/browser/index.ts', scene: 'src/scene/index.ts' };

/**
 * esbuild gives a chunk to each set of entry points that share code, and a dozen small files compress far worse than
 * one. So each part that loads later is made to import the main entry, whose code then falls into a single chunk.
 */
const oneFirstChunk = {
  name: 'one-first-chunk',
  setup(build) {
    const main = join(root, ENTRY_POINTS.index);
    build.onResolve({ filter: /\.[jt]s$/ }, ({ kind, path, resolveDir }) => {
      const file = join(resolveDir, path).replace(/\.js$/, '.ts');
      const loadsLater = (kind === 'dynamic-import' || kind === 'entry-point') && file !== main;
      // What is generated imports nothing.
      return loadsLater && !path.includes('/generated/')
        ? { path: relative(root, file).replaceAll(sep, '/'), namespace: 'later' }
        : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'later' }, ({ path }) => ({
      contents: `import './${ENTRY_POINTS.index}'; export * from './${path}';`,
      resolveDir: root,
    }));
  },
};

/** The libraries are bundled, since a plain module script cannot import a package by name. Their licences go along. */
export function licencesOf(inputs) {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((it) => /^licen[cs]e/i.test(it));
    return `${name} ${version}\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : license}`;
  });
}

export async function buildBrowser() {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: ENTRY_POINTS,
    outdir: 'dist/browser',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    minify: true,
    sourcemap: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    plugins: [browserShaders, oneFirstChunk],
    // That import is bare, of a package that has no side effects.
    logOverride: { 'ignored-bare-import': 'silent' },
    metafile: true,
  });
  writeFileSync(join(root, 'dist/browser/licenses.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n'));
}
