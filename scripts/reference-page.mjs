// Writes docs/reference/operations.md and its pictures from the operations' declarations, and the guides' pictures. Build first.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine, listOperations } from '../dist/node/index.js';
import { landscape } from '../dist/samples/landscape.js';
import { drawDrawingPictures } from './lib/drawing-pictures.mjs';
import { drawPictures, encodePicture, isCurrent, PICTURE_FOLDER } from './lib/reference-pictures.mjs';
import { PAGE, pageText } from './lib/reference-text.mjs';
import { drawRegionsPictures } from './lib/regions-pictures.mjs';
import { drawVisionPictures } from './lib/vision-pictures.mjs';

async function writePictures(folder, pictures) {
  for (const [file, image] of pictures) {
    const path = join(folder, file);
    // A picture that looks the same is left alone, so that the history does not fill with copies.
    if (existsSync(path) && (await isCurrent(kiln, path, image))) continue;
    writeFileSync(path, await encodePicture(image));
    console.log(`wrote ${path}`);
  }
}

const kiln = await createEngine({ backend: 'cpu' });
const pictures = await drawPictures(kiln, listOperations(), landscape);
mkdirSync(PICTURE_FOLDER, { recursive: true });
for (const file of readdirSync(PICTURE_FOLDER)) if (!pictures.has(file)) rmSync(join(PICTURE_FOLDER, file));
await writePictures(PICTURE_FOLDER, pictures);
await writePictures(join(PICTURE_FOLDER, '..'), await drawRegionsPictures(kiln));
await writePictures(join(PICTURE_FOLDER, '..'), await drawVisionPictures(kiln));
await writePictures(join(PICTURE_FOLDER, '..'), await drawDrawingPictures(kiln));
writeFileSync(PAGE, pageText(listOperations()));
console.log(`wrote ${PAGE}`);
await kiln.dispose();
