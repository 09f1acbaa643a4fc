import { viewAs } from '../../../core/memory.js';
import type { CpuPass } from '../../../graph/cpu-pass.js';
import { CHUNK_LENGTH, chunkOf, ELEMENT_ARRAYS, type ElementType } from '../../../kernel-kit/array/array.js';
import { measureChunks } from './reduce.js';

export async function locateOnHost(
  pass: CpuPass,
  words: Uint32Array,
  type: ElementType,
  measure: 'min' | 'max',
): Promise<void> {
  const totals = await measureChunks(pass, words, type, measure);
  const extreme = Math[measure](...totals);
  const chunk = firstPlaceOf(extreme, totals);
  const elementsIn = (index: number) => viewAs<ArrayLike<number>>(ELEMENT_ARRAYS[type], chunkOf(words, index));
  viewAs(Int32Array, pass.outputs[0])[0] =
    chunk < 0 ? -1 : chunk * CHUNK_LENGTH + firstPlaceOf(extreme, elementsIn(chunk));
}

/** Unlike `indexOf`, it finds NaN, and tells −0 from +0. */
function firstPlaceOf(wanted: number, numbers: ArrayLike<number>): number {
  for (let i = 0; i < numbers.length; i++) if (Object.is(numbers[i], wanted)) return i;
  return -1;
}
