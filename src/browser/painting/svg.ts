import { KilnError } from '../../core/errors.js';
import type { Picture } from '../../core/pixels.js';
import { areaOf, type Size } from '../../core/region.js';
import type { SvgDocument } from '../../formats/svg.js';
import { contextToRead } from '../bitmaps.js';
import { pictureOf } from '../decoding.js';

/** In an image element, an SVG runs no script and follows no link but `data:`. */
export async function paintSvg(svg: SvgDocument, size: Size, name: string): Promise<Picture> {
  if (!globalThis.Image)
    throw new KilnError('unsupported-format', `${name} is SVG, which a page can draw but a worker cannot`);
  const image = new Image();
  // From a Blob's address, one with a foreignObject could not be read back.
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg.sized(size))}`;
  await image.decode();
  const context = contextToRead(size);
  context.drawImage(image, 0, 0, size.width, size.height);
  return pictureOf(context.canvas, name, areaOf(size));
}
