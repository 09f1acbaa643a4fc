import { areaOf, type Region } from '../../core/region.js';
import { neededRegion } from '../../graph/needs.js';
import type { Input } from '../../graph/nodes.js';
import { hostBytes, type ImageType } from '../../graph/types.js';
import type { Pass, Plan, Value } from '../../plan/plan.js';

/** In multiply-adds a pixel: far less than a card does while that pixel goes to the host and back. */
const MOST_COST = 500;
/** A pass that reads more than twice a tile of this size would not join its neighbours' stage. */
const SAMPLE_TILE: Region = { x: 0, y: 0, width: 256, height: 256 };

/**
 * In tiles, a value with two users goes to the host once and comes back twice. Where it is cheap to make, as a blur before
 * an equalisation is, each user gets a pass of its own, and the value never leaves the device. The pixels are the same.
 */
export function withCheapPassesRepeated(plan: Plan): Plan {
  // From the last pass to the first, so that a repeated pass makes the one before it a candidate.
  const later: Pass[] = [];
  for (const pass of plan.passes.toReversed()) {
    const [output] = pass.outputs;
    const users = later.filter(({ inputs }) => inputs.includes(output));
    const isWanted = output.cacheAs.length > 0 || plan.reads.some(({ value }) => value === output);
    if (users.length === 2 && !isWanted && isCheap(pass) && users.every((user) => canFollow(user, output))) {
      const twin: Value = { ...output, cacheAs: [] };
      later[later.indexOf(users[1])] = { ...users[1], inputs: [twin, ...users[1].inputs.slice(1)] };
      later.unshift({ ...pass, outputs: [twin] });
    }
    later.unshift(pass);
  }
  return { ...plan, passes: later };
}

function isCheap(pass: Pass): boolean {
  const { kernel, inputs, outputs } = pass;
  if (kernel.kind !== 'tile' || kernel.cost > MOST_COST || inputs.length !== 1) return false;
  return hostBytes(inputs[0].type) <= hostBytes(outputs[0].type) && canFollow(pass, inputs[0]);
}

/** Whether a pass can take a value, tile by tile, straight from the pass that makes it. */
function canFollow({ kernel, inputs }: Pass, value: Value): boolean {
  const [first] = kernel.inputs as Input<ImageType>[];
  if (kernel.kind === 'whole' || inputs.lastIndexOf(value) !== 0 || !first.needs || first.border === 'wrap')
    return false;
  return !first.border || areaOf(neededRegion(first, SAMPLE_TILE)) <= 2 * areaOf(SAMPLE_TILE);
}
