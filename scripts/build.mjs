// Builds dist/: the WebAssembly kernels and the worker become modules in src/generated, and esbuild bundles the rest.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { abiAssemblyScript, abiConstant } from './lib/abi.mjs';
import { ALIASES, buildBrowser, licencesOf } from './lib/build-browser.mjs';
import { buildCli } from './lib/build-cli.mjs';
import { buildPlayground } from './lib/build-playground.mjs';
import { filesUnder, fingerprint, isFresh, markFresh, root } from './lib/project.mjs';
import { entriesAssemblyScript, entriesTypeScript, findEntries, signaturesTypeScript } from './lib/wasm-entries.mjs';
import { wgslPlugin } from './lib/wgsl-modules.mjs';

const ENTRY_POINTS = ['node/index', 'batch/index', 'scene/index', 'vision/index', 'samples/landscape'];
const STATIC_PAGES = abiConstant('HEAP_START') / 2 ** 16;

function generateSource(name, code) {
  writeFileSync(join(root, `src/generated/${name}.ts`), `// Written by scripts/build.mjs.\n${code}\n`);
}

function generate(name, text) {
  generateSource(name, `export default ${JSON.stringify(text)} as string;`);
}

/** All .as.ts files make one module. Its entries get typed calls in src/generated/entries.ts. */
async function buildWasm() {
  const kernels = filesUnder('src').filter((path) => path.endsWith('.as.ts') && !path.startsWith('src/generated/'));
  const entries = findEntries(kernels);
  generateSource('abi.as', abiAssemblyScript());
  generateSource('entries.as', entriesAssemblyScript(entries));
  generateSource('entries', entriesTypeScript(entries));
  generateSource('signatures', signaturesTypeScript(entries));
  const stamp = fingerprint([
    ...kernels,
    'src/generated/abi.as.ts',
    'src/generated/entries.as.ts',
    'scripts/build.mjs',
  ]);
  if (isFresh('src/generated/wasm.stamp', stamp)) return;
  const { default: asc } = await import('assemblyscript/asc');
  const flags = ['-O3', '--noAssert', '--enable', 'simd', '--runtime', 'stub', '--use', 'abort='];
  // AS112 warns of each exported function that takes a vector, though only entries leave the module.
  flags.push('--disableWarning', '112');
  let binary;
  const { error, stderr } = await asc.main(
    [
      'src/generated/entries.as.ts',
      ...flags,
      '--initialMemory',
      `${STATIC_PAGES}`,
      '--baseDir',
      root,
      '--outFile',
      'kernels.wasm',
    ],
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
const { metafile } = await esbuild.build({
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
  alias: ALIASES,
  plugins: [wgslPlugin()],
  metafile: true,
});
writeFileSync(join(root, 'dist/chunks/licenses.txt'), licencesOf(Object.keys(metafile.inputs)).join('\n\n'));
await buildBrowser();
await buildPlayground();
await buildCli();
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], {
  cwd: root,
  stdio: ['ignore', 2, 2],
});
markFresh('dist/.stamp', fingerprint());
