// What someone would write with sharp in place of `kiln apply`, for one file or a folder.
//
//   node sharp-files.mjs INPUT OUTPUT '{ "calls": [["blur", 3]], "lanes": 8, "threads": 1 }'

import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';

const [input, output, settings] = process.argv.slice(2);
const { calls, lanes, threads } = JSON.parse(settings);
if (threads) sharp.concurrency(threads);

const pairs = statSync(input).isFile()
  ? [[input, output]]
  : readdirSync(input).map((name) => [join(input, name), join(output, name)]);
mkdirSync(dirname(pairs[0][1]), { recursive: true });

async function lane() {
  while (pairs.length > 0) {
    const [from, to] = pairs.pop();
    await calls.reduce((image, [name, ...args]) => image[name](...args), sharp(from, { autoOrient: true })).toFile(to);
  }
}
await Promise.all(Array.from({ length: lanes }, lane));
