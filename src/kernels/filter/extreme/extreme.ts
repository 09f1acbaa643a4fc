import type { Border } from '../../../core/border.js';
import { roundUp } from '../../../core/memory.js';
import { BYTES_PER_PIXEL } from '../../../core/pixels.js';
import { grow } from '../../../core/region.js';
import { DeviceImage, type GpuPass } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { filteredType, transposed } from '../../../kernel-kit/image/image.js';
import { threeByThree } from '../../../kernel-kit/image/three-by-three.js';
import { type WorkgroupShape, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { KEYS, type Ranking, rankedImages } from '../rank/keys.js';
import extremeWgsl from './extreme.wgsl';
import extremeOfWgsl from './extreme-of.wgsl';

export const LARGEST_EXTREME_RADIUS = 10_000;

type Extreme = 'erode' | 'dilate';

/** Outputs a thread. Longer runs share more loads, but a run cannot be longer than the window. */
const RUNS = [16, 8, 4];
/** Threads side by side in x read neighbours, and in y write them. On an H100 a square is quickest. */
const COLUMNS: WorkgroupShape = [16, 16];

const directionOf = (name: Extreme): string[] => [constants({ GREATEST: name === 'dilate' }), extremeOfWgsl];

const NEAREST = {
  erode: threeByThree('erode 3×3', [...KEYS, ...directionOf('erode')]),
  dilate: threeByThree('dilate 3×3', [...KEYS, ...directionOf('dilate')]),
};

const extremeShader = defineShader('extreme', (variant: Ranking & { name: Extreme; run: number }) => [
  workgroup(COLUMNS),
  constants({ RUN: variant.run, RUN_QUADS: variant.run / 4 }),
  ...rankedImages(variant),
  ...directionOf(variant.name),
  extremeWgsl,
]);

/** The least or the greatest value of each channel in a square window, for a radius from 1 up. */
export function windowExtreme(image: ImageNode, name: Extreme, radius: number, border: Border): ImageNode {
  const type = name === 'erode' ? filteredType(image.type, border) : image.type;
  const { format, opaque } = type;
  // A radius as long as an axis reaches all of it and the border, from anywhere. The shortest run needs one of 2.
  const [across, down] = [type.width, type.height].map((size) => Math.min(radius, Math.max(size, 2)));
  const source = new Input(image, (region) => grow(region, across, down), border);

  const axisByAxis = (pass: GpuPass): void => {
    const sweep = (from: DeviceImage, result: DeviceImage, radius: number): void => {
      const run = RUNS.find((length) => length <= 2 * radius) as number;
      const shader = extremeShader({ format, border, opaque, name, run });
      const { width, height } = result.region;
      pass.dispatch(shader, { threads: [height, Math.ceil(width / run)] }, { source: from, result, radius });
    };
    const { x, width } = pass.image(source).region;
    const between = new DeviceImage(`${name} columns`, transposed({ ...pass.result.region, x, width }), format);
    sweep(pass.image(source), between, down);
    sweep(between, pass.result, across);
  };

  return tileNode(type, {
    name,
    inputs: [source],
    cost: (BYTES_PER_PIXEL[format] / 4) * (4 + Math.log2(radius)),
    gpu: (pass) => (radius === 1 ? NEAREST[name](pass, source, opaque) : axisByAxis(pass)),
    cpu(tile) {
      const pitch = roundUp(tile.regionOf(source).width * BYTES_PER_PIXEL[format], 64);
      const rows = tile.scratch(pitch * (Math.min(2 * down + 1, tile.region.height) + 1));
      tile.call('windowExtreme', tile.output, tile.input(source), +(name === 'dilate'), rows, pitch);
    },
  });
}
