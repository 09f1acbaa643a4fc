import type { Border } from '../../../core/border.js';
import { grow } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { ANY_CHANNELS, type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { planeOf } from '../../../graph/types.js';
import aboveMeanWgsl from './above-mean.wgsl';
import { boxOnCpu } from './box.js';
import { boxOnGpu } from './box-gpu.js';

/** A running mean of floats is good to about a millionth. Within this, a pixel counts as equal to its threshold. */
const TIE = 2e-6;

/** White where luma is above its window's mean less `offset`, and black elsewhere. */
export function aboveMean(image: ImageNode, radius: number, given: number, border: Border): ImageNode {
  const source = new Input(image, { needs: (region) => grow(region, radius), border, accepts: ANY_CHANNELS });
  const plane = planeOf(image.type, 'f32');
  const offset = given - TIE;
  return tileNode(
    { ...image.type, channels: image.type.opaque ? 1 : 4, gray: true },
    {
      name: 'adaptiveThreshold',
      inputs: [source],
      cost: 30,
      gpu(pass) {
        const bindings = { original: source, offset };
        boxOnGpu(pass, { source, radius, opaque: true, fromLuma: aboveMeanWgsl, bindings });
      },
      cpu(tile) {
        const views = { result: tile.result, source: tile.view(source) };
        const window = tile.regionOf(source);
        const [luma, means] = [tile.scratchView(plane, window), tile.scratchView(plane, tile.region)];
        tile.callForSpans(window, [wasm.loadSpan(views), wasm.lumaPlane(), wasm.storeSpan({ result: luma })]);
        tile.call(boxOnCpu({ result: means, source: luma }, tile, radius, plane));
        tile.callForSpans(tile.region, [
          wasm.loadSpan(views),
          wasm.aboveMean({ means, offset }),
          wasm.storeSpan(views),
        ]);
      },
    },
  );
}
