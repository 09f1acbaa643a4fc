// A box filter's two dispatches: means down the columns, and then along the rows.
import { isBounded, type PixelLayout } from '../../../core/layout.js';
import { roundUp } from '../../../core/memory.js';
import { type Bindings, DeviceImage, type GpuPass } from '../../../graph/gpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { sourceBorder, threadPerQuad, weighting } from '../../../kernel-kit/image/image.js';
import type { WgslModule } from '../../../wgsl/module.js';
import type { ShaderSpec } from '../../../wgsl/shader.js';
import boxColumnsWgsl from './box-columns.wgsl';
import boxRowsWgsl from './box-rows.wgsl';

/** A window of the largest radius, full of this value, still fits 32-bit sums. */
export const LARGEST_VALUE = 500_000;

/** Found on an H100. */
const BOX_TUNING = {
  /** A workgroup has 4 to the power of this many threads. */
  rounds: 3,
  batch: 8,
  // A thread first fills its window, so long bands save work, while there are enough of them to fill the card.
  mostBands: 32,
  fewestBands: 8,
};

export interface BoxPass {
  readonly source: Input<ImageType>;
  readonly radius: number;
  /** Of the columns' means. With one channel they are those of luma. */
  readonly between: PixelLayout;
  /** Where it is false, the means are weighted by alpha. */
  readonly opaque: boolean;
  /** Declares `finish`, which makes a result's pixel from its mean, with these bindings. */
  readonly finish: WgslModule;
  readonly bindings?: Bindings;
}

export function boxOnGpu(pass: GpuPass, { source, radius, between: layout, opaque, finish, bindings }: BoxPass): void {
  const { result } = pass;
  const { format, channels } = source.node.type;
  const { rounds, batch, mostBands, fewestBands } = BOX_TUNING;
  const { x, width } = pass.image(source).region;
  const { height } = result.region;
  const between = new DeviceImage('means of columns', { ...result.region, x, width }, layout);
  const bandRows = roundUp(Math.min(height / fewestBands, Math.max(height / mostBands, 2 * radius)), batch);
  const shaderFor = (down: boolean): ShaderSpec => ({
    label: 'box',
    modules: down ? [boxColumnsWgsl] : [boxRowsWgsl, finish],
    workgroup: [4 ** rounds, 1],
    constants: {
      UNBOUNDED: !isBounded(format),
      OF_LUMA: layout.channels < channels,
      LARGEST_VALUE,
      BATCH: batch,
      ROUNDS: rounds,
      Lanes: layout.channels === 1 ? 'array<u32, 1>' : 'vec4u',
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
