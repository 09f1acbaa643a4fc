// Builds the command, and the script of a batch's threads, as CommonJS. It starts in half the time that ES modules take,
// and the command runs before anything has used libuv's thread pool, which it must size. Its first file is small, and
// loads the second.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { licencesOf } from './build-browser.mjs';
import { root } from './project.mjs';
import { wgslPlugin } from './wgsl-modules.mjs';

/** Packages stay outside, but for those that are only ES modules and are needed at once. */
const BUNDLED = ['color-string', 'color-name', 'd3-polygon'];

const packages = {
  name: 'packages',
  setup(build) {
    build.onResolve({ filter: /^[\w@]/ }, ({ path, kind }) => {
      if (BUNDLED.includes(path)) return undefined;
      // Its CommonJS form loads in half the time.
      return path === 'sharp' && kind === 'dynamic-import' ? { path, namespace: 'required' } : { external: true };
    });
    build.onResolve({ filter: /^\.\/program\.js$/ }, () => ({ path: './program.cjs', namespace: 'later' }));
    build.onResolve({ filter: /\.cjs$/ }, () => ({ external: true }));
    build.onLoad({ filter: /./, namespace: 'later' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
    build.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `export default require('${path}');`,
    }));
  },
};

export async function buildCli() {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: {
      'cli/kiln': './src/cli/main.ts',
      'cli/program': './src/cli/program.ts',
      'batch/file-worker': './src/batch/threads/file.worker.ts',
    },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    // Less text is less to parse at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    format: 'cjs',
    platform: 'node',
    target: 'es2022',
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "'use strict';\nconst bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
    plugins: [packages, wgslPlugin()],
    metafile: true,
  });
  writeFileSync(join(root, 'dist/cli/main.js'), "#!/usr/bin/env node\nimport './kiln.cjs';\n", { mode: 0o755 });
  writeFileSync(join(root, 'dist/cli/licenses.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n'));
}
