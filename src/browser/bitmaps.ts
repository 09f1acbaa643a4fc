import { allocatePixels } from '../core/channels.js';
import { KilnError } from '../core/errors.js';
import { bytesOf, copyRows } from '../core/memory.js';
import { isOpaque, type Picture, type PixelArrays } from '../core/pixels.js';
import { type Region, type Size, tilesOf } from '../core/region.js';

type Levels = PixelArrays['u8'];

/** The largest canvas that every browser allows. */
const TILE = { width: 4096, height: 4096 };

/** A bitmap's pixels, upright and with straight alpha. */
export async function readBitmap(bitmap: ImageBitmap, colorSpace: PredefinedColorSpace): Promise<Picture> {
  const { width, height } = bitmap;
  const rounded = throughCanvas(bitmap, colorSpace);
  const opaque = isOpaque(rounded);
  const data = opaque ? rounded : await (await import('./straight-alpha.js')).withExactColors(bitmap, rounded);
  return { width, height, channels: 4, data, opaque, gray: false, colorSpace };
}

/** Works everywhere, but a canvas holds 8 premultiplied bits, which rounds the colours of translucent pixels. */
function throughCanvas(bitmap: ImageBitmap, colorSpace: PredefinedColorSpace): Levels {
  const tiles = tilesOf(bitmap, TILE);
  if (tiles.length === 1) return readTile(bitmap, tiles[0], colorSpace);
  const data = allocatePixels('u8', bitmap.width * bitmap.height);
  for (const tile of tiles) {
    const from = { bytes: bytesOf(readTile(bitmap, tile, colorSpace)), pitch: 4 * tile.width };
    const to = { bytes: bytesOf(data).subarray(4 * (tile.y * bitmap.width + tile.x)), pitch: 4 * bitmap.width };
    copyRows(from, to, from.pitch, tile.height);
  }
  return data;
}

function readTile(bitmap: ImageBitmap, tile: Region, colorSpace: PredefinedColorSpace): Levels {
  const context = contextToRead(tile, colorSpace);
  context.drawImage(bitmap, -tile.x, -tile.y);
  return context.getImageData(0, 0, tile.width, tile.height).data;
}

/** That of a new canvas, whose pixels are to be read. */
export function contextToRead(
  { width, height }: Size,
  colorSpace?: PredefinedColorSpace,
): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true, colorSpace });
  if (!context) throw new KilnError('out-of-memory', `the browser has no memory for a canvas of ${width}×${height}`);
  return context;
}
