import type { KilnArray } from '../api/array/array.js';
import { arrayOf, type KilnImage } from '../api/image/image.js';
import { SUM_AREA, SUM_NOT_LEFT, SUM_X, SUM_Y, SUMS_PER_REGION } from '../core/abi.js';
import { type Abortable, signalParameter } from '../core/async/abort.js';
import { KilnError } from '../core/errors.js';
import { allocateBytes, bytesOf, viewAs } from '../core/memory.js';
import { integer, parseOptions } from '../core/parameters.js';
import type { Point } from '../core/points.js';
import { areaOf } from '../core/region.js';
import { labelComponents } from '../kernels/vision/components/components.js';
import { foregroundOf, packBits } from '../kernels/vision/mask/bits.js';
import { labelPixels, measureRegions, REGION_BYTES } from '../kernels/vision/regions/regions.js';
import { connectivity } from '../operations/connectivity.js';
import type { Compute, StagedRequest } from '../runtime/session.js';
import { requestOn } from './request.js';

export interface FindRegionsOptions extends Abortable {
  /** Whether pixels that touch only at a corner are in one region (8, the default), or not (4). */
  connectivity?: 4 | 8;
  /** A mask with more is refused, since each takes about 150 bytes. By default 2,000,000. */
  maxRegions?: number;
}

/** Foreground pixels that are connected. `x`, `y`, `width` and `height` are its bounds, as `crop` takes them. */
export interface MaskRegion {
  /** From 1, in the reading order of the regions' first pixels. */
  label: number;
  /** How many pixels it has. */
  area: number;
  x: number;
  y: number;
  width: number;
  height: number;
  /** The mean of its pixels' coordinates. */
  centroid: Point;
}

export interface FoundRegions {
  regions: MaskRegion[];
  /** Each pixel's label in reading order, or 0 for background. It is computed only if it is used. */
  labels: KilnArray<'u32'>;
}

const OPTIONS = {
  connectivity,
  maxRegions: integer(1, 2 ** 25).default(2_000_000),
  signal: signalParameter,
};

/**
 * Room for the sums of so many regions is made before their count is known, and a mask with more takes a second trip. A
 * small buffer comes back whole with the count, and of a large one only the part that is used.
 */
function firstCapacity(pixels: number): number {
  return pixels < 2 ** 20 ? 2 ** 10 : 2 ** 17;
}

/** Finds and measures the connected regions of a mask, whose foreground is where luma × alpha is over ½. */
export function findRegions(mask: KilnImage, options?: FindRegionsOptions): Promise<FoundRegions> {
  return requestOn('findRegions', 'mask', mask, () => prepareRegions(mask, options));
}

function prepareRegions(mask: KilnImage, options: unknown): StagedRequest<FoundRegions> {
  const { connectivity, maxRegions, signal } = parseOptions('findRegions', OPTIONS, options);
  const components = labelComponents(packBits(foregroundOf(mask.node)), connectivity);
  const count = new Uint32Array(1);
  const sumsFor = (capacity: number) => ({
    node: measureRegions(components, capacity),
    into: allocateBytes(REGION_BYTES * capacity),
  });
  const capacity = firstCapacity(areaOf(mask));
  let sums = sumsFor(capacity);

  async function finish(compute: Compute): Promise<FoundRegions> {
    if (count[0] > maxRegions) {
      const advice = 'drop the small ones first with dropRegions, or raise maxRegions';
      throw new KilnError('too-large', `findRegions: the mask has ${count[0]} regions, over ${maxRegions}; ${advice}`);
    }
    if (count[0] > capacity) {
      sums = sumsFor(count[0]);
      await compute([sums]);
    }
    const words = viewAs(Uint32Array, sums.into);
    return {
      regions: Array.from({ length: count[0] }, (_, index) => regionAt(words, index)),
      labels: arrayOf(mask.session, { type: 'u32', elements: labelPixels(components) }),
    };
  }

  const neededBytes = (): number => (count[0] > capacity ? 0 : REGION_BYTES * count[0]);
  const targets = [
    { ...sums, neededBytes },
    { node: components.count, into: bytesOf(count) },
  ];
  return { targets, signal, isStaged: true, finish };
}

function regionAt(words: Uint32Array, index: number): MaskRegion {
  const first = SUMS_PER_REGION * index;
  const area = words[first + SUM_AREA];
  const bounds = first + SUM_NOT_LEFT;
  const [x, y] = [~words[bounds], ~words[bounds + 1]];
  const mean = (sum: number): number => (words[first + sum] + 2 ** 32 * words[first + sum + 1]) / area;
  const [width, height] = [words[bounds + 2] - x, words[bounds + 3] - y];
  return { label: index + 1, area, x, y, width, height, centroid: [mean(SUM_X), mean(SUM_Y)] };
}
