import type { Border } from '../../../core/border.js';
import { pixelBytes, SAMPLE_BYTES } from '../../../core/layout.js';
import { roundUp } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import { DeviceImage, type GpuPass, quadsIn } from '../../../graph/gpu-pass.js';
import type { ImageNode } from '../../../graph/nodes.js';
import type { FilterDefinition, Filtering } from '../../../kernel-kit/define-filter.js';
import { defineFilter } from '../../../kernel-kit/define-filter.js';
import { sourceBorder, transposed } from '../../../kernel-kit/image/image.js';
import type { WorkgroupShape } from '../../../wgsl/shader.js';
import { rankNearest } from '../rank/nearest.js';
import extremeWgsl from './extreme.wgsl';
import extremeOfWgsl from './extreme-of.wgsl';
import { cheapestCover, shapedOnGpu } from './shaped/shaped-gpu.js';

export const LARGEST_EXTREME_RADIUS = 10_000;

export const SHAPES = ['square', 'cross', 'disc'] as const;

type Extreme = 'erode' | 'dilate';

/** Outputs a thread. Longer runs share more loads, but a run cannot be longer than the window. */
const RUNS = [16, 8, 4];
/** Threads side by side in x read neighbours, and in y write them. On an H100 a square is quickest. */
const COLUMNS: WorkgroupShape = [16, 16];
/** A grey quad is a quarter of the bytes, so it takes more writers side by side to fill a cache line. */
const GRAY_COLUMNS: WorkgroupShape = [4, 32];

interface Rectangle {
  /** The radius along each axis. */
  readonly across: number;
  readonly down: number;
  readonly greatest: boolean;
  readonly border: Border;
}

/** A shape within a rectangle, whose columns get no taller away from the middle. */
export interface ShapedWindow extends Rectangle {
  /** How far up and down each column reaches, from the middle one outwards. */
  readonly reaches: Int32Array;
}

const EXTREME: FilterDefinition<Rectangle> = {
  name: 'extreme',
  radius: ({ across, down }) => [across, down],
  cost: ({ across, down }, { format }) => SAMPLE_BYTES[format] * (4 + Math.log2(Math.max(across, down))),
  keepsGray: true,
  acceptsGray: true,
  gpu: extremeOnGpu,
  cpu({ result, source, greatest, down }, tile, filtering) {
    const pitch = roundUp(tile.regionOf(filtering.source).width * pixelBytes(filtering.type), 64);
    const rows = tile.scratch(pitch * (Math.min(2 * down + 1, tile.region.height) + 1));
    return wasm.windowExtreme({ result, source, greatest, rows, pitch });
  },
};

const SHAPED: FilterDefinition<ShapedWindow> = {
  ...EXTREME,
  cost: ({ reaches }, { format }) => (SAMPLE_BYTES[format] * cheapestCover(reaches).loads) / 2,
  gpu: shapedOnGpu,
  cpu({ result, source, greatest, reaches }, tile, filtering) {
    const line = tile.scratch(tile.regionOf(filtering.source).width * pixelBytes(filtering.type));
    return wasm.shapedExtreme({ result, source, greatest, reaches: tile.read(reaches), line });
  },
};

// A transparent border can only lower alpha, so it leaves a dilation opaque.
const ALPHA = { erode: 'filtered', dilate: 'kept' } as const;

/** The least or the greatest value of each channel in a window, for a radius from 1 up. */
export function windowExtreme(
  image: ImageNode,
  name: Extreme,
  { radius, shape, border }: { radius: number; shape: (typeof SHAPES)[number]; border: Border },
): ImageNode {
  // A radius as long as an axis reaches all of it and the border, from anywhere. The shortest run needs one of 2.
  const [across, down] = [image.type.width, image.type.height].map((size) => Math.min(radius, Math.max(size, 2)));
  const rectangle = { across, down, greatest: name === 'dilate', border };
  if (shape === 'square') return defineFilter({ alpha: ALPHA[name], ...EXTREME })(image, rectangle, name);
  const reaches = Int32Array.from({ length: across + 1 }, (_, x) =>
    shape === 'cross' && x > 0 ? 0 : Math.min(down, Math.sqrt(radius ** 2 - x ** 2)),
  );
  return defineFilter({ alpha: ALPHA[name], ...SHAPED })(image, { reaches, ...rectangle }, name);
}

function extremeOnGpu(pass: GpuPass, filtering: Filtering<Rectangle>): void {
  const { source, type, values } = filtering;
  const { across, down, greatest, border } = values;
  const name = greatest ? 'dilate' : 'erode';
  if (across === 1) {
    rankNearest(pass, filtering, { label: `${name} 3×3`, modules: [extremeOfWgsl], constants: { GREATEST: greatest } });
    return;
  }
  const sweep = (from: DeviceImage, result: DeviceImage, radius: number): void => {
    const run = RUNS.find((length) => length <= 2 * radius) as number;
    const constants = { RUN: run, GREATEST: greatest, OPAQUE: type.opaque, ...sourceBorder(border) };
    const { width, height } = result.region;
    const threads = [type.channels === 1 ? quadsIn(height) : height, Math.ceil(width / run)] as const;
    pass.dispatch(
      { label: 'extreme', modules: [extremeWgsl], workgroup: type.channels === 1 ? GRAY_COLUMNS : COLUMNS, constants },
      { threads },
      { source: from, result, radius },
    );
  };
  const { x, width } = pass.image(source).region;
  const between = new DeviceImage(`${name} columns`, transposed({ ...pass.result.region, x, width }), type);
  sweep(pass.image(source), between, down);
  sweep(between, pass.result, across);
}
