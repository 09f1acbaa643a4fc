// Builds dist/browser: modules that a page can load as they are, and that a bundler can take in with no set-up.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { root } from './project.mjs';

const ENTRY_POINTS = { index: 'src/browser/index.ts', scene: 'src/scene/index.ts' };

/** A minifier leaves strings alone, and a page has no use for the comments in a shader. */
const compactWgsl = {
  name: 'compact-wgsl',
  setup(build) {
    build.onLoad({ filter: /\.wgsl$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/ *\/\/.*/g, ''),
      loader: 'text',
    }));
  },
};

/** The libraries are bundled, since a plain module script cannot import a package by name. Their licences go along. */
function licencesOf(inputs) {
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
    entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, path]) => existsSync(join(root, path)))),
    outdir: 'dist/browser',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    minify: true,
    sourcemap: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    plugins: [compactWgsl],
    metafile: true,
  });
  writeFileSync(join(root, 'dist/browser/licenses.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n'));
}
