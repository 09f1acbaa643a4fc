// Builds dist/playground, a static site. It imports kiln-gpu as any user's page would, so dist/browser comes first.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { licencesOf } from './build-browser.mjs';
import { root } from './project.mjs';

export async function buildPlayground() {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: [
      { in: 'playground/index.html', out: 'index' },
      { in: 'playground/icon.svg', out: 'icon' },
      { in: 'playground/src/main.ts', out: 'playground' },
      { in: 'playground/styles/main.css', out: 'playground' },
    ],
    outdir: 'dist/playground',
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    loader: { '.html': 'copy', '.svg': 'copy', '.wgsl': 'text' },
    // The library's chunks import each other bare, and the package says that they have no side effects.
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  const library = readFileSync(join(root, 'dist/browser/licenses.txt'), 'utf8');
  const licences = [library, ...licencesOf(Object.keys(metafile.inputs))];
  writeFileSync(join(root, 'dist/playground/licenses.txt'), licences.join('\n\n'));
}
