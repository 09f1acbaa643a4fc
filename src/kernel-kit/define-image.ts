// The definer of tile kernels that are WGSL alone: one function gives the pixel at a position, from uniforms and from
// any pixels of other images. The CPU compiles it.
import * as wasm from '../generated/entries.js';
import { type ImageNode, tileNode } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';
import type { Constants, WgslModule } from '../wgsl/module.js';
import { compiledFrom } from './compiled-call.js';
import eachPixelWgsl from './image/each-pixel.wgsl';
import { dispatchQuads } from './image/image.js';
import { BoundValues } from './values.js';

export interface ImageDefinition {
  readonly name: string;
  /** Declares `fn pixelAt(position: vec2i) -> vec4f`. */
  readonly wgsl: WgslModule;
  readonly constants?: Constants;
  /** Roughly how many multiply-adds a pixel takes. */
  readonly cost: number;
}

export function defineImage<Values extends object>(
  definition: ImageDefinition,
): (type: ImageType, values: Values) => ImageNode {
  const { name, wgsl, constants, cost } = definition;
  return (type, values) => {
    const bound = new BoundValues(values);
    const { prepareCpu, cpu: fillSpan } = compiledFrom({ ...definition, entry: 'pixelAt' }, bound);
    return tileNode(type, {
      name,
      inputs: [...bound.inputs.values()],
      cost,
      prepareCpu,
      gpu: (pass) => dispatchQuads(pass, { label: name, modules: [eachPixelWgsl, wgsl], constants }, bound.bindings),
      cpu: (tile) => tile.callForSpans(tile.region, [fillSpan(tile), wasm.storeSpan({ result: tile.result })]),
    });
  };
}
