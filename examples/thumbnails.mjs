// Responsive thumbnails from one decode: node thumbnails.mjs photo.jpg folder
import { join } from 'node:path';
import { createEngine } from 'kiln-gpu';

const [input, folder] = process.argv.slice(2);
const WIDTHS = [320, 640, 1280];

const kiln = await createEngine();
const photo = await kiln.open(input, { shrinkTo: { width: Math.max(...WIDTHS) } });
const save = (width) =>
  photo
    .resize({ width, enlarge: false })
    .sharpen({ sigma: 0.6, amount: 0.4 })
    .save(join(folder, `${width}.webp`), { quality: 80 });

// One request: the photo goes to the GPU once.
await kiln.run(Object.fromEntries(WIDTHS.map((width) => [width, save(width)])));
