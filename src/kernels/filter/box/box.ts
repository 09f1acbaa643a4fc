import type { Border } from '../../../core/border.js';
import { roundUp } from '../../../core/memory.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { grow } from '../../../core/region.js';
import { DeviceImage } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { isOpaqueBytes } from '../../../kernel-kit/image/fixed-point.js';
import {
  filteredType,
  imageInput,
  imageOutput,
  pixelsWgsl,
  threadPerQuad,
  weighting,
} from '../../../kernel-kit/image/image.js';
import { workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader, type Shader } from '../../../wgsl/shader.js';
import boxColumnsWgsl from './box-columns.wgsl';
import boxRowsWgsl from './box-rows.wgsl';
import boxSumsWgsl from './box-sums.wgsl';

// A window of the largest radius, full of the largest value, still fits 32-bit sums.
export const LARGEST_BOX_RADIUS = 2000;
const LARGEST_VALUE = 500_000;
/** On the CPU, the sum of a whole window of bytes fits 31 bits up to here. */
const LARGEST_BYTES_RADIUS = 1450;

/** Found on an H100. */
const BOX_TUNING = {
  /** A workgroup has 4 to the power of this many threads. */
  rounds: 3,
  batch: 8,
  // A thread first fills its window, so long bands save work, while there are enough of them to fill the card.
  mostBands: 32,
  fewestBands: 8,
};

/** What the means of the columns are stored as. */
const BETWEEN: Readonly<Record<PixelFormat, PixelFormat>> = { u8: 'u16', u16: 'f32', f32: 'f32' };

const boxShader = defineShader(
  'box',
  ({ format, border, opaque, down }: { format: PixelFormat; border: Border; opaque: boolean; down: boolean }) => [
    workgroup([4 ** BOX_TUNING.rounds, 1]),
    constants({ UNBOUNDED: format === 'f32', LARGEST_VALUE, BATCH: BOX_TUNING.batch, ROUNDS: BOX_TUNING.rounds }),
    pixelsWgsl,
    weighting({ opaque, premultiplies: down, unpremultiplies: !down }),
    imageInput('source', down ? format : BETWEEN[format], border),
    imageOutput('result', down ? BETWEEN[format] : format),
    boxSumsWgsl,
    down ? boxColumnsWgsl : boxRowsWgsl,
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
    cost: isOpaqueBytes(type) ? 10 : 32,
    gpu(pass) {
      const { result } = pass;
      const { x, width } = pass.image(source).region;
      const between = new DeviceImage('boxBlur columns', { ...result.region, x, width }, BETWEEN[format]);
      const { mostBands, fewestBands, batch } = BOX_TUNING;
      const { height } = result.region;
      const bandRows = roundUp(Math.min(height / fewestBands, Math.max(height / mostBands, 2 * radius)), batch);
      const shaderFor = (down: boolean): Shader => boxShader({ format, border, opaque, down });
      pass.dispatch(shaderFor(true), threadPerQuad(between.region, bandRows), {
        source,
        result: between,
        radius,
        bandRows,
      });
      pass.dispatch(shaderFor(false), { workgroups: [1, height] }, { source: between, result, radius });
    },
    cpu(tile) {
      const rowBytes = 16 * (tile.regionOf(source).width + 4);
      if (isOpaqueBytes(type) && radius <= LARGEST_BYTES_RADIUS) {
        const [columns, zeros] = [tile.scratch(rowBytes), tile.scratch(rowBytes / 4)];
        return tile.call('boxMeanBytes', tile.output, tile.input(source), radius, columns, zeros);
      }
      const scratch = [rowBytes, 2 * rowBytes, 2 * rowBytes].map((size) => tile.scratch(size));
      tile.call('boxMean', tile.output, tile.input(source), radius, LARGEST_VALUE, ...scratch);
    },
  });
}
