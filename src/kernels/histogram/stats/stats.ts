import { viewAs } from '../../../core/memory.js';
import type { PixelFormat } from '../../../core/pixels.js';
import { DeviceBuffer, quadsIn } from '../../../graph/gpu-pass.js';
import { type BufferNode, foldNode, type ImageNode, Input, sameRegion } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { imageInput, pixelsWgsl } from '../../../kernel-kit/image/image.js';
import { reductionShape, stridingWorkgroups, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { defineShader } from '../../../wgsl/shader.js';
import momentsWgsl from './moments.wgsl';
import statsWgsl from './stats.wgsl';
import statsTotalWgsl from './stats-total.wgsl';

const MOMENTS_BYTES = 80;
const REDUCTION = reductionShape(MOMENTS_BYTES);

const partsShader = defineShader('stats', (format: PixelFormat) => [
  workgroup(REDUCTION),
  pixelsWgsl,
  imageInput('source', format),
  momentsWgsl,
  statsWgsl,
]);
const totalShader = defineShader('stats total', () => [workgroup(REDUCTION), momentsWgsl, statsTotalWgsl]);

/** The `Moments` struct of moments.wgsl, as views of its bytes. The float members have an entry for each channel. */
export interface Moments {
  readonly least: Float32Array;
  readonly most: Float32Array;
  readonly mean: Float32Array;
  readonly squares: Float32Array;
  readonly count: Uint32Array;
}

export function momentsIn(bytes: Uint8Array): Moments {
  const [least, most, mean, squares] = [0, 4, 8, 12].map((start) =>
    viewAs(Float32Array, bytes).subarray(start, start + 4),
  );
  return { least, most, mean, squares, count: viewAs(Uint32Array, bytes).subarray(16, 17) };
}

/** The moments of the pixels that are not fully transparent. */
export function measureMoments(image: ImageNode): BufferNode {
  const source = new Input(image, sameRegion);
  return foldNode(bufferOf(MOMENTS_BYTES), {
    name: 'stats',
    inputs: [source],
    cost: 16,
    gpu(pass) {
      const { width, height } = pass.image(source).region;
      const workgroups = stridingWorkgroups(quadsIn(width) * height, REDUCTION);
      const parts = new DeviceBuffer('stats parts', workgroups * MOMENTS_BYTES);
      pass.dispatch(partsShader(image.type.format), { workgroups: [workgroups] }, { source, parts });
      pass.dispatch(totalShader(), { workgroups: [1] }, { parts, total: pass.outputs[0] });
    },
    cpu(tile) {
      tile.call('stats', tile.output, tile.input(source), tile.scratch(16 * tile.region.width));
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
