import { KilnError } from '../../../core/errors.js';
import type { SampleFormat } from '../../../core/layout.js';
import type { Region } from '../../../core/region.js';
import { GRAY_OR_RGBA, type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import type { Weighting } from '../../../kernel-kit/image/image.js';
import { type Axis, LONGEST_AXIS } from './axis.js';
import { pairTablesOf, resampleOnCpu } from './resample-cpu.js';
import { resampleOnGpu } from './resample-gpu.js';

export interface Resampling extends Weighting {
  readonly name: string;
  readonly format: SampleFormat;
  /** Sums are taken in linear light. */
  readonly linear?: boolean;
}

/** All that either backend needs to know. */
export interface ResamplePass extends Resampling {
  readonly source: Input<ImageType>;
  readonly across: Axis;
  readonly down: Axis;
}

/** A separable filter whose weights may differ for every output, with no clamping between the axes. */
export function resample(image: ImageNode, across: Axis, down: Axis, settings: Resampling): ImageNode {
  const { name, format, opaque } = settings;
  if (Math.max(image.type.width, image.type.height) > LONGEST_AXIS) {
    const got = `${image.type.width}×${image.type.height}`;
    throw new KilnError('too-large', `${name}: a side can be at most ${LONGEST_AXIS} pixels, got ${got}`);
  }
  const needs = (region: Region): Region => {
    const [x, width] = across.reach(region.x, region.width);
    const [y, height] = down.reach(region.y, region.height);
    return { x, y, width, height };
  };
  // The axes have folded every other border into their weights.
  const source = new Input(image, {
    needs,
    border: across.border === 'wrap' ? 'wrap' : undefined,
    accepts: opaque ? GRAY_OR_RGBA : undefined,
  });
  const resampling = { source, across, down, ...settings };
  const growth = (across.size * down.size) / (across.sourceSize * down.sourceSize);
  // Every channel has the same weights, so greys stay grey.
  const type = { ...source.node.type, width: across.size, height: down.size, format, opaque, gray: image.type.gray };
  return tileNode(type, {
    name,
    inputs: [source],
    cost: 4 * type.channels * (1 + 1 / growth),
    tables: (backend) => [across.tabulation, down.tabulation, ...(backend === 'cpu' ? pairTablesOf(resampling) : [])],
    gpu: (pass) => resampleOnGpu(pass, resampling),
    cpu: (tile) => resampleOnCpu(tile, resampling),
  });
}
