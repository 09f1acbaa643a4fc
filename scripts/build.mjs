// Builds dist/: the WebAssembly kernels and the worker become modules in src/generated, and esbuild bundles the rest.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { buildBrowser } from './lib/build-browser.mjs';
import { buildCli } from './lib/build-cli.mjs';
import { buildPlayground } from './lib/build-playground.mjs';
import { filesUnder, fingerprint, isFresh, markFresh, root } from './lib/project.mjs';

const ENTRY_POINTS = ['node/index', 'batch/index', 'scene/index', 'samples/landscape'];
/** Where the tasks' memory starts: HEAP_START in src/cpu/tasks/task.ts. */
const STATIC_PAGES = 4;

function generate(name, text) {
  writeFileSync(join(root, `src/generated/${name}.ts`), `export default ${JSON.stringify(text)} as string;\n`);
}

/** Every function that a kernel's own .as.ts file exports becomes an export of the module. */
async function buildWasm() {
  const sources = filesUnder('src').filter((path) => path.endsWith('.as.ts'));
  const stamp = fingerprint([...sources, 'scripts/build.mjs']);
  if (isFresh('src/generated/wasm.stamp', stamp)) return;
  const { default: asc } = await import('assemblyscript/asc');
  const entries = sources.filter((path) => !/\/shared\/|\/view\.as\.ts$/.test(path));
  const flags = ['-O3', '--noAssert', '--enable', 'simd', '--runtime', 'stub', '--use', 'abort='];
  let binary;
  const { error, stderr } = await asc.main(
    [...entries, ...flags, '--initialMemory', `${STATIC_PAGES}`, '--baseDir', root, '--outFile', 'kernels.wasm'],
    { writeFile: (_, contents) => (binary = contents) },
  );
  if (error) throw new Error(`AssemblyScript failed:\n${stderr}`);
  generate('wasm', Buffer.from(binary).toString('base64'));
  markFresh('src/generated/wasm.stamp', stamp);
}

async function buildWorker(platform) {
  const entryPoints = [join(root, `src/${platform}/cpu.worker.ts`)];
  const { outputFiles } = await esbuild.build({ entryPoints, platform, bundle: true, minify: true, write: false });
  generate(`${platform}-worker`, outputFiles[0].text);
}

mkdirSync(join(root, 'src/generated'), { recursive: true });
generate('version', JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version);
await buildWasm();
await buildWorker('node');
await buildWorker('browser');

rmSync(join(root, 'dist'), { recursive: true, force: true });
await esbuild.build({
  absWorkingDir: root,
  entryPoints: ENTRY_POINTS.map((name) => `src/${name}.ts`),
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'es2022',
  packages: 'external',
  loader: { '.wgsl': 'text' },
});
await buildBrowser();
await buildPlayground();
await buildCli();
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], {
  cwd: root,
  stdio: ['ignore', 2, 2],
});
markFresh('dist/.stamp', fingerprint());
