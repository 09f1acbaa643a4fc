import { bytesOf, copyAll, viewAs } from '../../../core/memory.js';
import type { CpuPass } from '../../../graph/cpu-pass.js';
import { chunkOf, forChunksHere } from '../../../kernel-kit/array/array.js';

export function sliceOnHost(pass: CpuPass, words: Uint32Array): Promise<void> {
  const [result, resultCount] = pass.outputs.map((bytes) => viewAs(Uint32Array, bytes));
  resultCount[0] = words.length;
  return forChunksHere(pass, words, (index) =>
    copyAll(bytesOf(chunkOf(words, index)), bytesOf(chunkOf(result, index))),
  );
}
