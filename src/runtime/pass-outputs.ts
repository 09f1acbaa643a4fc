import { asRgba } from '../core/channels.js';
import { allocateBytes, bytesOf } from '../core/memory.js';
import { type Pixels, pixelArray } from '../core/pixels.js';
import type { ValueType } from '../graph/types.js';
import { hostBytes } from '../graph/types.js';
import type { PlanMaker } from '../plan/backend.js';
import type { Read } from '../plan/plan.js';

/** One output of one pass. */
export interface PassOutput {
  /** The pass's place in its plan, from 1. */
  pass: number;
  name: string;
  /** An image's pixels, as RGBA. */
  pixels?: Pixels;
  /** Those of `pixels`, or of an output that is no image. */
  bytes: Uint8Array;
}

/** Makes the same plans, with every pass's outputs read back. `outputs` gives those of the last plan, once it has run. */
export function tapOutputs(makeUntapped: PlanMaker): { makePlan: PlanMaker; outputs(): Iterable<PassOutput> } {
  const tapped: (PassOutput & { type: ValueType })[] = [];
  const makePlan: PlanMaker = (isHeld) => {
    const plan = makeUntapped(isHeld);
    const reads: Read[] = [...plan.reads];
    tapped.length = 0;
    for (const [i, pass] of plan.passes.entries()) {
      for (const value of pass.outputs.filter(({ type }) => hostBytes(type) > 0)) {
        const bytes = allocateBytes(hostBytes(value.type));
        reads.push({ value, into: bytes });
        tapped.push({ pass: i + 1, name: pass.kernel.name, bytes, type: value.type });
      }
    }
    return { ...plan, reads };
  };
  function* outputs(): Iterable<PassOutput> {
    for (const { type, ...output } of tapped) {
      const pixels = pixelsIn(type, output.bytes);
      yield { ...output, pixels, bytes: pixels ? bytesOf(pixels.data) : output.bytes };
    }
  }
  return { makePlan, outputs };
}

function pixelsIn(type: ValueType, bytes: Uint8Array): Pixels | undefined {
  if (type.kind !== 'image' || type.format === 'u32') return undefined;
  return asRgba({ ...type, colorSpace: undefined, data: pixelArray(type.format, bytes) });
}
