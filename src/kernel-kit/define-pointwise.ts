// The definer of pointwise steps. A step says only how one colour becomes another; the run that it is fused into loads
// and stores the pixels, in any layout, clamps between steps, and rounds at its end.

import { SAMPLE_FORMATS } from '../core/abi.js';
import type { SampleFormat } from '../core/layout.js';
import type { Region } from '../core/region.js';
import type { Call, CpuTile, SpanCall, Views } from '../graph/cpu-pass.js';
import { imageConstants, keyOfImage } from '../graph/gpu-pass.js';
import { type ImageNode, type Input, pointwiseNode } from '../graph/nodes.js';
import type { PointwiseStep, StepTraits } from '../graph/pointwise-step.js';
import type { ImageType } from '../graph/types.js';
import { type Constants, type WgslModule, withConstants } from '../wgsl/module.js';
import { compiledFrom } from './compiled-call.js';
import { BoundValues, type OnCpu } from './values.js';

export interface PointwiseDefinition<Values>
  extends Omit<StepTraits, 'cost'>,
    Pick<PointwiseStep, 'userModule' | 'prepareCpu'> {
  /** What plans call it, unless the caller gives another name. */
  readonly name: string;
  /** Declares `fn apply(color: vec4f, position: vec2i) -> vec4f`. It may expect `FORMAT`, that of the image. */
  readonly wgsl: WgslModule;
  readonly constants?: Constants;
  /**
   * A twin: usually just the entry, which takes the values and the image's `format` by name. Without one the CPU compiles
   * the WGSL, which must then read no buffer but its images' pixels.
   */
  cpu?(values: OnCpu<Values> & { format: SampleFormat }, tile: CpuTile): SpanCall;
  /** A shortcut for RGBA bytes, where these values allow one. */
  cpuBytes?(values: Values): ((views: Views, tile: CpuTile) => Call) | undefined;
  /** See `PointwiseStep`. It gives an entry like `cpu`'s, which also takes the views. */
  cpuFromPlane?(values: Values): ((args: OnCpu<Values> & Views) => Call) | undefined;
  /** See `StepTraits`. */
  readonly cost?: number | ((values: Values) => number);
  /** The only part of the image that it may change. */
  changes?(image: ImageType, values: Values): Region;
  /** Greys stay grey. */
  readonly keepsGray?: boolean;
  /** The facts that the step makes true, beyond what `keepsAlpha` and `keepsGray` say, and any change of format. */
  result?(image: ImageType, values: Values): Partial<Pick<ImageType, 'opaque' | 'gray' | 'format' | 'colorSpace'>>;
}

export function definePointwise<Values extends object>(
  definition: PointwiseDefinition<Values>,
): (image: ImageNode, values: Values, name?: string) => ImageNode {
  const { isolated, perChannel, keepsAlpha = perChannel, byColorAlone = perChannel, cost, prepareCpu } = definition;
  const variants = new Map<string, WgslModule>();
  const constantsFor = (format: SampleFormat): Constants => ({
    FORMAT: SAMPLE_FORMATS.indexOf(format),
    ...definition.constants,
  });

  /** There is one for each format of the image and each layout of the side images. */
  function wgslFor(format: SampleFormat, inputs: ReadonlyMap<string, Input>): WgslModule {
    const images: Parameters<typeof imageConstants>[] = [];
    for (const [name, { node, border }] of inputs)
      if (node.type.kind === 'image') images.push([name, node.type, border]);
    const key = format + images.map(keyOfImage).join();
    if (!variants.has(key)) {
      const constants = Object.assign({}, ...images.map((image) => imageConstants(...image)), constantsFor(format));
      variants.set(key, withConstants(definition.wgsl, constants));
    }
    return variants.get(key) as WgslModule;
  }

  return (image, values, name = definition.name) => {
    const { type } = image;
    // Reading it is what has a page download it.
    const { cpu } = definition;
    const bound = new BoundValues(values);
    const wgsl = wgslFor(type.format, bound.inputs);
    const fromPlane = definition.cpuFromPlane?.(values);
    const step = {
      name,
      isolated,
      perChannel,
      keepsAlpha,
      byColorAlone,
      cost: typeof cost === 'function' ? cost(values) : cost,
      userModule: definition.userModule,
      wgsl,
      changes: definition.changes?.(type, values),
      bindings: bound.bindings,
      inputs: [...bound.inputs.values()],
      ...(cpu
        ? { prepareCpu, cpu: (tile: CpuTile) => cpu(Object.assign(bound.onCpu(tile), { format: type.format }), tile) }
        : compiledFrom({ ...definition, entry: 'apply', constants: constantsFor(type.format) }, bound)),
      cpuBytes: definition.cpuBytes?.(values),
      cpuFromPlane: fromPlane && ((views: Views, tile: CpuTile) => fromPlane(Object.assign(bound.onCpu(tile), views))),
    };
    return pointwiseNode(image, step, {
      opaque: type.opaque && keepsAlpha === true,
      gray: type.gray && definition.keepsGray === true,
      ...definition.result?.(type, values),
    });
  };
}
