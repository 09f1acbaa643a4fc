import { viewAs } from '../../../core/memory.js';
import type { Region } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { ANY_CHANNELS, type BufferNode, foldNode, type ImageNode, Input, sameRegion } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { ARRAY_LINE, stridingWorkgroups } from '../../../kernel-kit/workgroup/workgroups.js';
import contentBoundsWgsl from './content-bounds.wgsl';

const SHADER = { label: 'content bounds', modules: [contentBoundsWgsl], workgroup: ARRAY_LINE };
const CORNER: Region = { x: 0, y: 0, width: 1, height: 1 };

/** The edges of all that differs by over `tolerance` from the top left pixel of `plain`, which may be the image itself. */
export function measureContent(image: ImageNode, plain: ImageNode, tolerance: number): BufferNode {
  const source = new Input(image, { needs: sameRegion, accepts: ANY_CHANNELS });
  const background = new Input(plain, { needs: () => CORNER, accepts: ANY_CHANNELS });
  return foldNode(bufferOf(16), {
    name: 'content bounds',
    inputs: [source, background],
    cost: 8,
    gpu(pass) {
      const { width, height } = pass.image(source).region;
      const [edges] = pass.outputs;
      pass.clear(edges);
      const workgroups = stridingWorkgroups(quadsIn(width) * height, ARRAY_LINE);
      pass.dispatch(SHADER, { exactly: [workgroups, 1, 1] }, { source, background, edges, tolerance });
    },
    cpu(tile) {
      const views = { source: tile.view(source), background: tile.view(background) };
      tile.call(wasm.contentBounds({ ...views, edges: tile.summary, tolerance }));
    },
    merge(totalBytes, partBytes) {
      const total = viewAs(Uint32Array, totalBytes);
      for (const [i, edge] of viewAs(Uint32Array, partBytes).entries()) total[i] = Math.max(total[i], edge);
    },
  });
}

/** Gives nothing where no pixel differed. */
export function regionIn(edges: Uint8Array): Region | undefined {
  const [notLeft, notTop, right, bottom] = viewAs(Uint32Array, edges);
  return right > 0 ? { x: ~notLeft, y: ~notTop, width: right - ~notLeft, height: bottom - ~notTop } : undefined;
}
