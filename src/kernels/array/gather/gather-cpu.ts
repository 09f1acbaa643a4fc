import { viewAs } from '../../../core/memory.js';
import type { CpuPass } from '../../../graph/cpu-pass.js';
import { chunkOf, forChunksHere } from '../../../kernel-kit/array/array.js';

/** An index may point anywhere, so each task would need its own copy of the whole source. */
export function gatherOnHost(pass: CpuPass, source: Uint32Array, indices: Uint32Array): Promise<void> {
  const result = viewAs(Uint32Array, pass.outputs[0]);
  return forChunksHere(pass, indices, (index) => lookUp(chunkOf(result, index), source, chunkOf(indices, index)));
}

function lookUp(result: Uint32Array, source: Uint32Array, indices: Uint32Array): void {
  for (let i = 0; i < indices.length; i++) result[i] = indices[i] < source.length ? source[indices[i]] : 0;
}
