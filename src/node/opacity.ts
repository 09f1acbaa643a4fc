// Looks at alpha with vectors. The pixels are copied into a window that stays in the cache, and even so this takes a
// third of the time of a loop in JavaScript.
import { HEAP_START } from '../core/abi.js';
import { isOpaque } from '../core/pixels.js';
import { resolveCall } from '../cpu/tasks/task-builder.js';
import { compileKernels } from '../cpu/tasks/wasm-module.js';
import * as wasm from '../generated/entries.js';
import type { Address } from '../graph/cpu-pass.js';

const WINDOW_BYTES = 2 ** 15;

export async function loadOpacityCheck(): Promise<typeof isOpaque> {
  const { exports } = await WebAssembly.instantiate(await compileKernels());
  const memory = exports.memory as WebAssembly.Memory;
  memory.grow(1);
  const window = new Uint8ClampedArray(memory.buffer, HEAP_START, WINDOW_BYTES + 4);
  const [from, result] = [HEAP_START, HEAP_START + WINDOW_BYTES] as Address[];
  const { entry, args } = resolveCall(wasm.commonBits({ result, from, length: WINDOW_BYTES }));
  const findCommonBits = (exports[entry as string] as (...args: unknown[]) => void).bind(undefined, ...args);
  return (data) => {
    if (data.BYTES_PER_ELEMENT > 1 || data.length < WINDOW_BYTES) return isOpaque(data);
    for (let at = 0; at < data.length; at += WINDOW_BYTES) {
      // The last window is moved back to fit.
      const start = Math.min(at, data.length - WINDOW_BYTES);
      window.set(data.subarray(start, start + WINDOW_BYTES));
      findCommonBits();
      if (window[WINDOW_BYTES + 3] !== 255) return false;
    }
    return true;
  };
}
