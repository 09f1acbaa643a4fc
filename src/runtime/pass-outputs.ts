import { allocateBytes } from '../core/memory.js';
import { type Pixels, pixelArray } from '../core/pixels.js';
import { hostBytes } from '../graph/types.js';
import type { PlanMaker } from '../plan/backend.js';
import type { Read } from '../plan/plan.js';

/** One output of one pass. */
export interface PassOutput {
  /** The pass's place in its plan, from 1. */
  pass: number;
  name: string;
  /** An image's pixels. */
  pixels?: Pixels;
  /** The output as it is stored. */
  bytes: Uint8Array;
}

/** Makes the same plans, with every pass's outputs read back. `outputs` are those of the last plan made. */
export function tapOutputs(makeUntapped: PlanMaker): { makePlan: PlanMaker; outputs: PassOutput[] } {
  const outputs: PassOutput[] = [];
  const makePlan: PlanMaker = (isHeld) => {
    const plan = makeUntapped(isHeld);
    const reads: Read[] = [...plan.reads];
    outputs.length = 0;
    for (const [i, pass] of plan.passes.entries()) {
      for (const value of pass.outputs.filter(({ type }) => hostBytes(type) > 0)) {
        const { type } = value;
        const bytes = allocateBytes(hostBytes(type));
        const pixels =
          type.kind === 'image'
            ? { width: type.width, height: type.height, data: pixelArray(type.format, bytes) }
            : undefined;
        reads.push({ value, into: bytes });
        outputs.push({ pass: i + 1, name: pass.kernel.name, pixels, bytes });
      }
    }
    return { ...plan, reads };
  };
  return { makePlan, outputs };
}
