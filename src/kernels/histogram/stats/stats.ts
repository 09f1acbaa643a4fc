import { Moments } from '../../../core/abi.js';
import { placementOf, viewStruct } from '../../../core/structs.js';
import * as wasm from '../../../generated/entries.js';
import { DeviceBuffer, quadsIn } from '../../../graph/gpu-pass.js';
import { ANY_CHANNELS, type BufferNode, foldNode, type ImageNode, Input, sameRegion } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { reductionShape, stridingWorkgroups } from '../../../kernel-kit/workgroup/workgroups.js';
import statsWgsl from './stats.wgsl';
import statsTotalWgsl from './stats-total.wgsl';

const MOMENTS_BYTES = placementOf(Moments).size;
const REDUCTION = reductionShape(MOMENTS_BYTES);

/** The float members have an entry for each channel. */
export function momentsIn(bytes: Uint8Array): Record<keyof typeof Moments, Float32Array | Uint32Array> {
  return viewStruct(Moments, bytes);
}

/** The moments of the pixels that are not fully transparent. */
export function measureMoments(image: ImageNode): BufferNode {
  const source = new Input(image, { needs: sameRegion, accepts: ANY_CHANNELS });
  return foldNode(bufferOf(MOMENTS_BYTES), {
    name: 'stats',
    inputs: [source],
    cost: 16,
    gpu(pass) {
      const { width, height } = pass.image(source).region;
      const workgroups = stridingWorkgroups(quadsIn(width) * height, REDUCTION);
      const parts = new DeviceBuffer('stats parts', workgroups * MOMENTS_BYTES);
      pass.dispatch(
        { label: 'stats', modules: [statsWgsl], workgroup: REDUCTION },
        { exactly: [workgroups, 1, 1] },
        { source, parts },
      );
      pass.dispatch(
        { label: 'stats total', modules: [statsTotalWgsl], workgroup: REDUCTION },
        { exactly: [1, 1, 1] },
        { parts, total: pass.outputs[0] },
      );
    },
    cpu(tile) {
      tile.call(
        wasm.stats({ summary: tile.summary, source: tile.view(source), row: tile.scratch(16 * tile.region.width) }),
      );
    },
    merge: mergeMoments,
  });
}

function mergeMoments(totalBytes: Uint8Array, partBytes: Uint8Array): void {
  const [total, part] = [momentsIn(totalBytes), momentsIn(partBytes)];
  if (total.count[0] === 0) totalBytes.set(partBytes);
  else if (part.count[0] > 0) {
    const share = part.count[0] / (total.count[0] + part.count[0]);
    for (let channel = 0; channel < 4; channel++) {
      const gap = part.mean[channel] - total.mean[channel];
      total.least[channel] = Math.min(total.least[channel], part.least[channel]);
      total.most[channel] = Math.max(total.most[channel], part.most[channel]);
      total.mean[channel] += gap * share;
      total.squares[channel] += part.squares[channel] + gap * gap * total.count[0] * share;
    }
    total.count[0] += part.count[0];
  }
}
