import { isOpaque, type Picture, pixelArray } from '../../core/pixels.js';
import type { Size } from '../../core/region.js';
import type { SvgDocument } from '../../formats/svg.js';
import { loadSharp } from '../codecs/load-sharp.js';

/** CSS has 96 pixels to the inch. sharp has 72, and for any other density it scales the whole picture too. */
const [CSS_DENSITY, SHARP_DENSITY] = [96, 72];

/** sharp gets bytes and never a path, so the document has no base, and librsvg then follows no link but `data:`. */
export async function paintSvg(svg: SvgDocument, { width, height }: Size): Promise<Picture> {
  const shrink = SHARP_DENSITY / CSS_DENSITY;
  const bytes = Buffer.from(svg.sized({ width: width * shrink, height: height * shrink }));
  const image = (await loadSharp())(bytes, { density: CSS_DENSITY, limitInputPixels: width * height });
  const { data: raw, info } = await image
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch((error: Error) => {
      throw new Error(error.message.replace(/^Input buffer has corrupt header: (\w+: )*/, ''), { cause: error });
    });
  const data = pixelArray('u8', raw);
  return { width: info.width, height: info.height, channels: 4, data, opaque: isOpaque(data), gray: false };
}
