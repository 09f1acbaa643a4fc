// The exact Euclidean distance transform: first each pixel's gap to the background in its own column, and then the
// nearest of those along its row. Columns are summed up in bands of 32 rows, which is all that must exist whole, so the
// distances themselves can be made in tiles.
import { KilnError } from '../../../core/errors.js';
import { areaOf, type Region } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { DeviceImage, type GpuPass, quadsIn } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, tileNode, wholeNodes } from '../../../graph/nodes.js';
import { type ImageType, planeOf } from '../../../graph/types.js';
import { dispatchQuads, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import { foregroundOf } from '../mask/bits.js';
import columnGapsWgsl from './column-gaps.wgsl';
import gapsBetweenBandsWgsl from './gaps-between-bands.wgsl';
import nearestColumnsWgsl from './nearest-columns.wgsl';
import packColumnsWgsl from './pack-columns.wgsl';

const BAND = 32;
/** Each dispatch settles this many times the pixels of the one before. */
const REFINEMENT = 4;
/** The GPU's gaps have 16 bits, and its squared distances 32. */
const LONGEST_DIAGONAL = 65_535;
const INFINITY_BITS = 0x7f800000;
const BAND_COST = 16;

type Bands = Record<'columns' | 'above' | 'below', Input<ImageType>>;

function packColumns(bytes: ImageNode): ImageNode {
  const { width, height } = bytes.type;
  const needs = (bands: Region): Region => ({ ...bands, y: BAND * bands.y, height: BAND * bands.height });
  const source = new Input(bytes, { needs, accepts: [1] });
  return tileNode(planeOf({ width, height: Math.ceil(height / BAND) }, 'u32'), {
    name: 'pack columns',
    inputs: [source],
    cost: BAND_COST,
    gpu: (pass) => dispatchQuads(pass, { label: 'pack columns', modules: [packColumnsWgsl] }, { source }),
    cpu: (tile) => tile.call(wasm.packColumns({ result: tile.result, source: tile.view(source) })),
  });
}

function gapsBetweenBands(packed: ImageNode): readonly ImageNode[] {
  const { type } = packed;
  const columns = new Input(packed, { accepts: [1] });
  return wholeNodes([type, type], {
    name: 'gaps between bands',
    inputs: [columns],
    cost: BAND_COST,
    gpu(pass) {
      const [above, below] = pass.outputs;
      pass.dispatch(
        { label: 'gaps between bands', modules: [gapsBetweenBandsWgsl], workgroup: [32, 1] },
        { threads: [quadsIn(type.width)] },
        { columns, above, below },
      );
    },
    cpu: (pass) =>
      pass.run(1, BAND_COST * areaOf(type), (task) => {
        const [above, below] = pass.outputs.map((bytes) => task.write(bytes));
        const shared = { columns: task.read(pass.input(columns)), width: type.width, bands: type.height };
        task.call(wasm.findGapsBetweenBands({ ...shared, above, below }));
      }),
  });
}

function distanceOnGpu(pass: GpuPass, bands: Bands, type: ImageType): void {
  const { width, height } = type;
  if (Math.floor(Math.hypot(width, height)) > LONGEST_DIAGONAL) {
    const limit = `a GPU takes a diagonal of at most ${LONGEST_DIAGONAL} pixels`;
    throw new KilnError('too-large', `distance: the image is ${width}×${height}, and ${limit}; use the CPU backend`);
  }
  const everyNth = (label: string, stride: number, format: 'u16' | 'u32'): DeviceImage =>
    new DeviceImage(label, { ...pass.result.region, x: 0, width: Math.ceil(width / stride) }, planeOf(type, format));
  const gaps = everyNth('column gaps', 1, 'u16');
  const gapsShader = { label: 'column gaps', modules: [columnGapsWgsl], workgroup: IMAGE_TILE };
  pass.dispatch(gapsShader, threadPerQuad(gaps.region), { ...bands, result: gaps });

  let stride = 1;
  while (stride * REFINEMENT < width) stride *= REFINEMENT;
  // The first dispatch reads nothing of this one.
  let coarser = everyNth('no columns', width, 'u32');
  for (let settled = 0; stride >= 1; stride /= REFINEMENT) {
    const result = stride > 1 ? everyNth('nearest columns', stride, 'u32') : pass.result;
    pass.dispatch(
      { label: 'nearest columns', modules: [nearestColumnsWgsl], workgroup: [32, 4], constants: { REFINEMENT } },
      { threads: [result.region.width, result.region.height] },
      { gaps, coarser, result, stride, settled, infinity: INFINITY_BITS },
    );
    [coarser, settled] = [result, result.region.width];
  }
}

/** Each pixel's distance to the mask's nearest background pixel, as an opaque grey f32 image. */
export function distanceToBackground(mask: ImageNode): ImageNode {
  const { width } = mask.type;
  const type: ImageType = { ...planeOf(mask.type, 'f32'), colorSpace: mask.type.colorSpace };
  const packed = packColumns(foregroundOf(mask));
  const needs = ({ y, height }: Region): Region => {
    const top = Math.floor(y / BAND);
    return { x: 0, y: top, width, height: Math.ceil((y + height) / BAND) - top };
  };
  const inputs = [packed, ...gapsBetweenBands(packed)].map((node) => new Input(node, { needs, accepts: [1] }));
  const [columns, above, below] = inputs;
  return tileNode(type, {
    name: 'distance',
    inputs,
    cost: 48,
    gpu: (pass) => distanceOnGpu(pass, { columns, above, below }, type),
    cpu(tile) {
      const [columns, above, below] = inputs.map((input) => tile.view(input));
      const [gaps, line, scratch] = [4, 4, 32].map((bytes) => tile.scratch(bytes * (width + 32)));
      tile.call(wasm.findDistances({ result: tile.result, columns, above, below, gaps, line, scratch }));
    },
  });
}
