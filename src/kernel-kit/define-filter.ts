// The definer of tile kernels that make each pixel from its neighbourhood. It supplies the input with its border, the
// result's type, the grid and the shader's variants; on the CPU it can do the loading and the storing too.

import type { Border } from '../core/border.js';
import { grow } from '../core/region.js';
import * as wasm from '../generated/entries.js';
import type { Call, CpuTile, SpanCall, Views } from '../graph/cpu-pass.js';
import type { Bindings, GpuPass } from '../graph/gpu-pass.js';
import { GRAY_OR_RGBA, type ImageNode, Input, tileNode } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';
import type { WgslModule } from '../wgsl/module.js';
import { dispatchQuads, filteredFacts } from './image/image.js';
import { BoundValues, type OnCpu } from './values.js';

/** One use of a filter. */
export interface Filtering<Values> {
  readonly source: Input<ImageType>;
  /** The result's. It has the source's size and layout. */
  readonly type: ImageType;
  readonly values: Values;
  /** The values, and `source`. */
  readonly bindings: Bindings;
}

export interface FilterDefinition<Values> {
  /** What plans call it, unless the caller gives another name. */
  readonly name: string;
  /** How many pixels away it reads: one number, or one across and one down. */
  radius(values: Values, image: ImageType): number | readonly [across: number, down: number];
  /** Roughly how many multiply-adds an RGBA pixel takes. */
  cost(values: Values, image: ImageType): number;
  /** A shader with a thread for each quad, as the kit's `each-pixel` makes one; or a function that records any. */
  readonly gpu: WgslModule | ((pass: GpuPass, filtering: Filtering<Values>) => void);
  /** Usually just the entry. One that takes a span finds the source's pixels in it, and what it leaves is stored. */
  cpu(args: OnCpu<Values> & Views, tile: CpuTile, filtering: Filtering<Values>): Call | SpanCall;
  prepareCpu?(): Promise<unknown>;
  /** What becomes of alpha. Either way opaque images stay opaque, but a transparent border gets into a filtered one. */
  readonly alpha?: 'kept' | 'filtered';
  /** Greys stay grey. */
  readonly keepsGray?: boolean;
  /** Both forms can work on one channel. They get one wherever the result is an opaque grey. */
  readonly acceptsGray?: boolean;
}

/** Opaque RGBA has three channels to work on. */
const GRAY_SHARE = 1 / 3;

export function defineFilter<Values extends { readonly border: Border }>(
  definition: FilterDefinition<Values>,
): (image: ImageNode, values: Values, name?: string) => ImageNode {
  const { alpha, keepsGray, acceptsGray, prepareCpu } = definition;
  return (image, values, name = definition.name) => {
    // Reading `cpu` is what has a page download it.
    const { gpu, cpu } = definition;
    const { border } = values;
    const radius = definition.radius(values, image.type);
    const [across, down] = typeof radius === 'number' ? [radius, radius] : radius;
    const { opaque, gray } = filteredFacts(image.type, alpha === 'filtered' ? border : 'clamp');
    const facts = { opaque: opaque && alpha !== undefined, gray: gray && keepsGray === true };
    const accepts = acceptsGray && facts.opaque && facts.gray ? GRAY_OR_RGBA : undefined;
    const source = new Input(image, { needs: (region) => grow(region, across, down), border, accepts });
    const type = { ...source.node.type, ...facts };
    const bound = new BoundValues(values);
    const filtering = { source, type, values, bindings: { source, ...bound.bindings } };
    return tileNode(type, {
      name,
      inputs: [source, ...bound.inputs.values()],
      cost: definition.cost(values, type) * (type.channels === 1 ? GRAY_SHARE : 1),
      prepareCpu,
      gpu(pass) {
        if (typeof gpu === 'function') gpu(pass, filtering);
        else dispatchQuads(pass, { label: name, modules: [gpu] }, filtering.bindings);
      },
      cpu(tile) {
        const views = { result: tile.result, source: tile.view(source) };
        const call = cpu(Object.assign(bound.onCpu(tile), views), tile, filtering);
        if (call.perSpan) tile.callForSpans(tile.region, [wasm.loadSpan(views), call, wasm.storeSpan(views)]);
        else tile.call(call);
      },
    });
  };
}
