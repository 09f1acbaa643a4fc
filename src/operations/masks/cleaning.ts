import { integer, invalidParameter } from '../../core/parameters.js';
import { keepByArea, labelComponents } from '../../kernels/vision/components/components.js';
import { foregroundOf, packBits, unpackBits } from '../../kernels/vision/mask/bits.js';
import { connectivity } from '../connectivity.js';
import { defineOperation } from '../operation.js';

const LARGEST_AREA = 2 ** 31 - 1;

const details =
  'The foreground is where luma × alpha is over ½. The result is opaque, and white on black. ' +
  'See [edges, masks and regions](../guides/regions.md#cleaning-a-mask).';

export const dropRegions = defineOperation({
  summary: "Drops a mask's regions that are too small or too large.",
  details,
  parameters: {
    minArea: integer(0, LARGEST_AREA, 'Regions of fewer pixels are dropped.').default(0),
    maxArea: integer(0, LARGEST_AREA, 'Regions of more pixels are dropped.').optional(),
    connectivity,
  },
  bare: 'minArea',
  example: { minArea: 500 },
  onDemand: true,
  check(_, { minArea: least, maxArea: most = LARGEST_AREA }) {
    if (most < least) throw invalidParameter('dropRegions', 'maxArea', `at least minArea, ${least}`, most);
  },
  lower(image, { minArea: least, maxArea: most = LARGEST_AREA, connectivity }) {
    const regions = labelComponents(packBits(foregroundOf(image)), connectivity);
    return unpackBits(keepByArea(regions, { least, most, edgeMark: 0 }), image.type);
  },
});

export const fillHoles = defineOperation({
  summary: "Fills a mask's holes: the parts of its background that do not reach the image's edge.",
  details,
  parameters: {
    maxArea: integer(0, LARGEST_AREA, 'Holes of more pixels are left.').optional(),
    connectivity,
  },
  bare: 'maxArea',
  example: {},
  onDemand: true,
  lower(image, { maxArea = LARGEST_AREA, connectivity }) {
    // Where the foreground is joined at its corners, the background cannot pass between them, and the other way round.
    const background = labelComponents(packBits(foregroundOf(image), { inverts: true }), connectivity === 8 ? 4 : 8);
    const staying = keepByArea(background, { least: maxArea + 1, most: 2 ** 32 - 1, edgeMark: LARGEST_AREA + 1 });
    return unpackBits(staying, image.type, true);
  },
});
