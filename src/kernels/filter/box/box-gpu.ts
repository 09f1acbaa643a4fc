// A box filter's two dispatches: means down the columns, and then along the rows.
import { isBounded, type PixelLayout } from '../../../core/layout.js';
import { roundUp } from '../../../core/memory.js';
import { type Bindings, DeviceImage, type GpuPass, quadsIn } from '../../../graph/gpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { sourceBorder, threadPerQuad, weighting } from '../../../kernel-kit/image/image.js';
import type { WgslModule } from '../../../wgsl/module.js';
import type { ShaderSpec } from '../../../wgsl/shader.js';
import boxBytesWgsl from './box-bytes.wgsl';
import boxColumnsWgsl from './box-columns.wgsl';
import boxFloatsWgsl from './box-floats.wgsl';
import boxRowsWgsl from './box-rows.wgsl';
import plainMeanWgsl from './plain-mean.wgsl';

/** A window of the largest radius, full of this value, still fits 32-bit sums. */
export const LARGEST_VALUE = 500_000;

/** Found on an H100. */
const BOX_TUNING = {
  /** A workgroup has 4 to the power of this many threads. */
  rounds: 3,
  batch: 8,
  // A thread first fills its window, so long bands save work, while there are enough of them to fill the card.
  // Bytes take less work for each load, so they need more.
  bands: { floats: [8, 32], bytes: [24, 64] },
  /** A narrow image gets more bands still, until it has this many threads. */
  fewestThreads: 8192,
};

export interface BoxPass {
  readonly source: Input<ImageType>;
  readonly radius: number;
  /** Where it is false, the means are weighted by alpha. */
  readonly opaque: boolean;
  /** With this, the means are those of luma, and its `finish` makes a result's pixel from one, with these bindings. */
  readonly fromLuma?: WgslModule;
  readonly bindings?: Bindings;
}

export function boxOnGpu(pass: GpuPass, { source, radius, opaque, fromLuma, bindings }: BoxPass): void {
  const { result } = pass;
  const { format, channels } = source.node.type;
  const { rounds, batch } = BOX_TUNING;
  const { x, width } = pass.image(source).region;
  const { height } = result.region;
  const inBytes = format === 'u8' && channels === 4 && opaque && !fromLuma;
  const layout: PixelLayout = inBytes
    ? { format: 'u32', channels: 1 }
    : fromLuma
      ? { format: 'f32', channels: 1 }
      : { format: format === 'u8' ? 'u16' : 'f32', channels };
  const lanes = inBytes ? 4 : layout.channels;
  const between = new DeviceImage('means of columns', { ...result.region, x, width }, layout);
  const [fewestBands, mostBands] = BOX_TUNING.bands[inBytes ? 'bytes' : 'floats'];
  const bandsToFill = pass.traits.software ? 1 : BOX_TUNING.fewestThreads / quadsIn(width);
  const bandRows = roundUp(
    Math.min(height / Math.max(fewestBands, bandsToFill), Math.max(height / mostBands, 2 * radius)),
    batch,
  );
  const shaderFor = (down: boolean): ShaderSpec => ({
    label: 'box',
    modules: [
      down ? boxColumnsWgsl : boxRowsWgsl,
      ...(inBytes ? [boxBytesWgsl] : [boxFloatsWgsl, (!down && fromLuma) || plainMeanWgsl]),
    ],
    workgroup: [4 ** rounds, 1],
    constants: {
      UNBOUNDED: !isBounded(format),
      IS_FIRST: down,
      OF_LUMA: down && fromLuma !== undefined && channels > 1,
      LARGEST_VALUE,
      BATCH: batch,
      ROUNDS: rounds,
      LANES: lanes,
      Lanes: lanes === 1 ? 'array<u32, 1>' : 'vec4u',
      ...weighting({ opaque, premultiplies: down, unpremultiplies: !down }),
      ...sourceBorder(source.border ?? 'clamp'),
    },
  });
  pass.dispatch(shaderFor(true), threadPerQuad(between.region, bandRows), {
    source,
    result: between,
    radius,
    bandRows,
  });
  pass.dispatch(shaderFor(false), { workgroups: [1, height] }, { ...bindings, source: between, result, radius });
}
