import { linkSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { makeFrame } from './frames.mjs';

const jpegs = new Map();

/** Four by four of a folder's pictures, in turn. */
async function mosaicOf(photos, width, height) {
  const names = readdirSync(photos).filter((name) => /\.(jpe?g|png|webp|tiff?)$/i.test(name));
  if (names.length === 0) throw new Error(`--photos: ${photos} holds no photograph`);
  const [across, down] = [width >> 2, height >> 2];
  const cells = Array.from({ length: 16 }, async (_, i) => ({
    input: await sharp(join(photos, names[i % names.length]))
      .resize(across, down)
      .png()
      .toBuffer(),
    left: (i % 4) * across,
    top: (i >> 2) * down,
  }));
  return sharp({ create: { width, height, channels: 3, background: 'black' } }).composite(await Promise.all(cells));
}

/** Fills a folder with one JPEG under `count` names, and gives the names. Without `photos`, it is made by formula. */
export async function writePhotos(folder, count, width, height, photos) {
  const size = `${width}×${height}`;
  if (!jpegs.has(size)) {
    const picture = photos
      ? await mosaicOf(photos, width, height)
      : sharp(makeFrame('photo', width, height).data, { raw: { width, height, channels: 4 } });
    jpegs.set(size, await picture.jpeg({ quality: 92 }).toBuffer());
  }
  mkdirSync(folder, { recursive: true });
  const names = Array.from({ length: count }, (_, i) => `photo-${i}.jpg`);
  writeFileSync(join(folder, names[0]), jpegs.get(size));
  for (const name of names.slice(1)) linkSync(join(folder, names[0]), join(folder, name));
  return names;
}
