import { integer, number } from '../../core/parameters.js';
import { applyClahe } from '../../kernels/histogram/clahe/clahe.js';
import { defineOperation } from '../operation.js';

/** Every CPU thread holds a histogram for each tile: 16 MiB at this many a side. */
const MOST_TILES = 128;

export const clahe = defineOperation({
  summary: 'Raises local contrast, by equalising each part of the picture within a limit.',
  details:
    "OpenCV's CLAHE, on luma. Each tile's 256 bins are cut at max(1, floor(clip × its visible pixels / 256)), and the " +
    'excess is spread over all of them. A pixel blends the maps of the four tiles around it, and the change in its luma ' +
    'is added to red, green and blue. Deeper images interpolate between the bins, so they do not posterise.',
  parameters: {
    clip: number(0, 1000, 'How much the contrast may rise. As in OpenCV, 0 sets no limit.').default(2),
    tilesX: integer(1, MOST_TILES, 'The number of tiles across.').default(8),
    tilesY: integer(1, MOST_TILES, 'The number of tiles down.').default(8),
  },
  bare: 'clip',
  example: { clip: 3, tilesX: 4, tilesY: 3 },
  lower: (image, { clip, tilesX, tilesY }) => applyClahe(image, clip, tilesX, tilesY),
});
