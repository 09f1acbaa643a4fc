import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { makeFrame } from './frames.mjs';

const jpegs = new Map();

/** Fills a folder with one JPEG under `count` names, and gives the names. */
export async function writePhotos(folder, count, width, height) {
  const size = `${width}×${height}`;
  if (!jpegs.has(size)) {
    const picture = sharp(makeFrame('photo', width, height).data, { raw: { width, height, channels: 4 } });
    jpegs.set(size, await picture.jpeg({ quality: 92 }).toBuffer());
  }
  mkdirSync(folder, { recursive: true });
  const names = Array.from({ length: count }, (_, i) => `photo-${i}.jpg`);
  writeFileSync(join(folder, names[0]), jpegs.get(size));
  for (const name of names.slice(1)) linkSync(join(folder, names[0]), join(folder, name));
  return names;
}
