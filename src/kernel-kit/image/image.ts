import { BORDERS, type Border } from '../../core/border.js';
import { PIXEL_FORMATS, type PixelFormat } from '../../core/pixels.js';
import type { Region } from '../../core/region.js';
import { type Grid, quadsIn } from '../../graph/gpu-pass.js';
import type { ImageType } from '../../graph/types.js';
import { constants } from '../../wgsl/shader.js';
import inputTemplate from './image-input.wgsl';
import outputTemplate from './image-output.wgsl';
import weightingWgsl from './weighting.wgsl';

export { default as pixelsWgsl } from './pixels.wgsl';

/** WGSL that binds an image to read. With the name `source` it has `sourcePixel`, `sourceQuad` and so on. */
export function imageInput(name: string, format: PixelFormat, border: Border = 'clamp'): string {
  const settings = { IMAGE_FORMAT: PIXEL_FORMATS.indexOf(format), IMAGE_BORDER: BORDERS.indexOf(border) };
  return instantiate(`${constants(settings)}\n${inputTemplate}`, name);
}

/** WGSL that binds an image to write. With the name `result` it has `resultStore` and so on. */
export function imageOutput(name: string, format: PixelFormat): string {
  return instantiate(`${constants({ IMAGE_FORMAT: PIXEL_FORMATS.indexOf(format) })}\n${outputTemplate}`, name);
}

function instantiate(template: string, name: string): string {
  return template.replace(/\bimage(?=[A-Z[:])/g, name).replace(/\bIMAGE_/g, `${name.toUpperCase()}_`);
}

/** What one pass of an alpha-weighted filter does about alpha. */
export interface Weighting {
  readonly opaque: boolean;
  readonly premultiplies: boolean;
  readonly unpremultiplies: boolean;
}

/** WGSL for `weighted` and `unweighted`. */
export function weighting({ opaque, premultiplies, unpremultiplies }: Weighting): string {
  const settings = { OPAQUE: opaque, PREMULTIPLIES: premultiplies, UNPREMULTIPLIES: unpremultiplies };
  return `${constants(settings)}\n${weightingWgsl}`;
}

/** The type of an image after a filter that filters alpha too. */
export function filteredType(type: ImageType, border: Border): ImageType {
  return { ...type, opaque: type.opaque && border !== 'transparent' };
}

/** A thread for each quad, or for each column of `rows` quads. */
export function threadPerQuad({ width, height }: Region, rows = 1): Grid {
  return { threads: [quadsIn(width), Math.ceil(height / rows)] };
}

/** The region that holds the same pixels with rows and columns swapped. */
export function transposed({ x, y, width, height }: Region): Region {
  return { x: y, y: x, width: height, height: width };
}
