// `npm start -- ARGS` is `kiln ARGS`. With no arguments, it runs the main job on a sample.
import { join } from 'node:path';
import { ensureBuilt, root, run } from './lib/project.mjs';

function kiln(args, cwd) {
  run(process.execPath, [join(root, 'dist/cli/kiln.cjs'), ...args], { cwd, stdio: 'inherit' });
}

async function demonstrate() {
  const { createEngine } = await import('../dist/node/index.js');
  const { landscape } = await import('../dist/samples/landscape.js');
  const engine = await createEngine({ backend: 'cpu' });
  await engine.fromPixels(landscape(1536, 1024)).save(join(root, 'out/sample.jpg'), { quality: 92 });
  const job = 'apply out/sample.jpg --saturate 1.4 --gaussian-blur 3 --equalize -o out/result.png --overwrite';
  console.log(`kiln ${job}`);
  kiln(job.split(' '), root);
  console.log(`The picture is in ${join(root, 'out/result.png')}, beside the sample that it was made from.`);
}

ensureBuilt();
// npm runs scripts in the project's root, but paths are meant from where it was called.
if (process.argv.length > 2) kiln(process.argv.slice(2), process.env.INIT_CWD ?? process.cwd());
else await demonstrate();
