import { channelsOf } from '../../formats/color-index.js';
import type { ImageNode } from '../../graph/nodes.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import type { Compute } from '../../runtime/session.js';
import { quantize } from './quantize.js';

/** One of the colours that an image is made of. */
export interface MainColor {
  /** In sRGB, as `#rrggbb`. */
  color: string;
  /** The part of the visible pixels that it stands for, from 0 to 1. */
  share: number;
}

export async function findMainColors(compute: Compute, image: ImageNode, count: number): Promise<MainColor[]> {
  const levels = convertFormat(convertColors(image, 'srgb'), 'u8');
  const { counts } = await quantize(compute, levels, { count, solid: true, effort: 7 });
  const total = [...counts.values()].reduce((sum, pixels) => sum + pixels, 0);
  const hex = (color: number): string =>
    channelsOf(color)
      .slice(0, 3)
      .map((it) => it.toString(16).padStart(2, '0'))
      .join('');
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([color, pixels]) => ({ color: `#${hex(color)}`, share: pixels / total }));
}
