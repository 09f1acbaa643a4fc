import { areaOf } from '../../../core/region.js';
import { type BufferNode, type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import { measureMoments } from '../../histogram/stats/stats.js';
import peaksWgsl from './peaks.wgsl';
import { listPeaksOnHost } from './peaks-cpu.js';

/** Its pixel's index in reading order as a u32, and then its value as an f32. */
export const PEAK_BYTES = 8;

/** A peak is over both `least`, which is not negative, and `share` of the image's greatest value. */
export interface PeakLimits {
  readonly least: number;
  readonly share: number;
}

/** In no order, the pixels of a grey f32 image that have eight neighbours, none of them greater. `count` is one u32. */
export function listPeaks(image: ImageNode, limits: PeakLimits): { peaks: BufferNode; count: BufferNode } {
  const source = new Input(image, { accepts: [1] });
  const moments = new Input(measureMoments(image));
  const [peaks, count] = wholeNodes([bufferOf(PEAK_BYTES * areaOf(image.type)), bufferOf(4)], {
    name: 'peaks',
    inputs: [source, moments],
    cost: 8,
    gpu(pass) {
      const [peaks, count] = pass.outputs;
      pass.clear(count);
      const shader = { label: 'peaks', modules: [peaksWgsl], workgroup: IMAGE_TILE };
      const bindings = { source, moments, peaks, count, ...limits };
      pass.dispatch(shader, threadPerQuad(pass.image(source).region), bindings);
    },
    cpu: (pass) => listPeaksOnHost(pass, source, moments, limits),
  });
  return { peaks, count };
}
