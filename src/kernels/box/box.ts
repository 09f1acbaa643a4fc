import type { Border } from '../../core/border.js';
import { roundUp } from '../../core/memory.js';
import type { PixelFormat } from '../../core/pixels.js';
import { grow } from '../../core/region.js';
import { DeviceImage, type GpuPass, quadsIn } from '../../graph/gpu-pass.js';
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
import boxOpaqueWgsl from './box-opaque.wgsl';

// A window of the largest radius, full of the largest value, still fits 32-bit sums.
export const LARGEST_BOX_RADIUS = 2000;
const LARGEST_VALUE = 500_000;

const COLUMNS: WorkgroupShape = [64, 1];
/** A thread first fills its window, so it goes on for at least a window's length, and never less than this. */
const FEWEST_QUADS = 16;

/** Rows a step, on opaque u8: two quads of a result row, so that each store fills a 32-byte sector. */
const BOX_ROWS = 8;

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

const opaqueShader = defineShader('box', ({ border, isFirst }: { border: Border; isFirst: boolean }) => [
  workgroup(COLUMNS),
  constants({ ROWS: BOX_ROWS, ROW_QUADS: BOX_ROWS / 4, SOURCE_BITS: isFirst ? 8 : 10, RESULT_BITS: isFirst ? 10 : 8 }),
  pixelsWgsl,
  imageInput('source', 'u8', border),
  imageOutput('result', 'u8'),
  boxOpaqueWgsl,
]);

/** The alpha-weighted mean of a square window, by running sums. */
export function boxMean(image: ImageNode, radius: number, border: Border): ImageNode {
  const type = filteredType(image.type, border);
  const { opaque } = type;
  const source = new Input(image, (region) => grow(region, radius), border);
  return tileNode(type, {
    name: 'boxBlur',
    inputs: [source],
    cost: 32,
    gpu: (pass) => slideBothAxes(pass, pass.image(source), radius, border, opaque),
    cpu(tile) {
      const rowBytes = 16 * (tile.regionOf(source).width + 4);
      const scratch = [rowBytes, 2 * rowBytes, 2 * rowBytes].map((size) => tile.scratch(size));
      tile.call('boxMean', tile.output, tile.input(source), radius, LARGEST_VALUE, ...scratch);
    },
  });
}

function slideBothAxes(pass: GpuPass, image: DeviceImage, radius: number, border: Border, opaque: boolean): void {
  const { format } = image;
  const inWords = opaque && format === 'u8';
  const quads = roundUp(Math.max(FEWEST_QUADS, quadsIn(2 * radius)), BOX_ROWS / 4);
  const slide = (source: DeviceImage, result: DeviceImage, isFirst: boolean): void => {
    const alpha = { opaque, premultiplies: isFirst, unpremultiplies: !isFirst };
    const { width, height } = result.region;
    pass.dispatch(
      inWords
        ? opaqueShader({ border, isFirst })
        : boxShader({ from: source.format, to: result.format, border, unbounded: format === 'f32', alpha }),
      { threads: [inWords ? quadsIn(height) : height, Math.ceil(quadsIn(width) / quads)] },
      { source, result, window: { radius, quads } },
    );
  };
  const { x, width } = image.region;
  const deeper = format === 'u8' ? 'u16' : 'f32';
  const between = new DeviceImage(
    'boxBlur columns',
    transposed({ ...pass.result.region, x, width }),
    inWords ? 'u8' : deeper,
  );
  slide(image, between, true);
  slide(between, pass.result, false);
}
