// The pictures of docs/guides/regions.md: the steps of examples/count-coins.mjs, and what `kiln regions` draws.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { coinsPhoto } from '../../test/support/coins.js';
import { root, run } from './project.mjs';

const STEPS = '--gaussian-blur 1 --canny low=0.25,high=0.5 --morphology close,radius=2,shape=disc --fill-holes';

/** What the command draws for those steps. */
async function drawnByCommand(kiln, photo) {
  const folder = mkdtempSync(join(tmpdir(), 'kiln-docs-'));
  const [input, output] = ['coins.png', 'found.png'].map((name) => join(folder, name));
  await photo.save(input);
  const words = ['regions', input, ...STEPS.split(' '), '--min-area', '200', '--backend', 'cpu', '-o', output];
  run(process.execPath, [join(root, 'dist/cli/kiln.cjs'), ...words], { stdio: ['ignore', 'ignore', 2] });
  return kiln.open(output).finally(() => rmSync(folder, { recursive: true }));
}

/** A map from each file's name to a lazy image. */
export async function drawRegionsPictures(kiln) {
  const photo = kiln.fromPixels(coinsPhoto());
  const edges = photo.gaussianBlur(1).canny({ low: 0.25, high: 0.5 });
  const mask = edges.morphology({ kind: 'close', radius: 2, shape: 'disc' }).fillHoles();
  const depths = mask.distance();
  return new Map([
    ['coins.webp', photo],
    ['coins-edges.webp', edges],
    ['coins-mask.webp', mask],
    ['coins-depths.webp', depths.brightness(1 / (await depths.stats()).red.max)],
    ['coins-found.webp', await drawnByCommand(kiln, photo)],
  ]);
}
