import type { Border } from '../../core/border.js';
import type { PixelFormat } from '../../core/pixels.js';
import { grow } from '../../core/region.js';
import { DeviceImage, quadsIn } from '../../graph/gpu-pass.js';
import { type ImageNode, Input, tileNode } from '../../graph/nodes.js';
import { constants, defineShader } from '../../wgsl/shader.js';
import {
  filteredType,
  imageInput,
  imageOutput,
  pixelsWgsl,
  transposed,
  type Weighting,
  weighting,
} from '../shared/image.js';
import { type WorkgroupShape, workgroup } from '../shared/workgroups.js';
import boxWgsl from './box.wgsl';

// A window of the largest radius, full of the largest value, still fits 32-bit sums.
export const LARGEST_BOX_RADIUS = 2000;
const LARGEST_VALUE = 500_000;

const COLUMNS: WorkgroupShape = [64, 1];
/** A thread first fills its window, so it goes on for at least a window's length, and never less than this. */
const FEWEST_QUADS = 16;

const boxShader = defineShader(
  'box',
  (axis: { from: PixelFormat; to: PixelFormat; border: Border; unbounded: boolean; alpha: Weighting }) => [
    workgroup(COLUMNS),
    constants({ UNBOUNDED: axis.unbounded, LARGEST_VALUE }),
    pixelsWgsl,
    weighting(axis.alpha),
    imageInput('source', axis.from, axis.border),
    imageOutput('result', axis.to),
    boxWgsl,
  ],
);

/** The alpha-weighted mean of a square window, by running sums. */
export function boxMean(image: ImageNode, radius: number, border: Border): ImageNode {
  const type = filteredType(image.type, border);
  const { format, opaque } = type;
  const source = new Input(image, (region) => grow(region, radius), border);
  return tileNode(type, {
    name: 'boxBlur',
    inputs: [source],
    cost: 32,
    gpu(pass) {
      const quads = Math.max(FEWEST_QUADS, quadsIn(2 * radius));
      const slide = (from: DeviceImage, result: DeviceImage, isFirst: boolean): void => {
        const alpha = { opaque, premultiplies: isFirst, unpremultiplies: !isFirst };
        pass.dispatch(
          boxShader({ from: from.format, to: result.format, border, unbounded: format === 'f32', alpha }),
          { threads: [result.region.height, Math.ceil(quadsIn(result.region.width) / quads)] },
          { source: from, result, window: { radius, quads } },
        );
      };
      const { x, width } = pass.image(source).region;
      const columns = transposed({ ...pass.result.region, x, width });
      const between = new DeviceImage('boxBlur columns', columns, format === 'u8' ? 'u16' : 'f32');
      slide(pass.image(source), between, true);
      slide(between, pass.result, false);
    },
    cpu(tile) {
      const rowBytes = 16 * (tile.regionOf(source).width + 4);
      const scratch = [rowBytes, 2 * rowBytes, 2 * rowBytes].map((size) => tile.scratch(size));
      tile.call('boxMean', tile.output, tile.input(source), radius, LARGEST_VALUE, ...scratch);
    },
  });
}
