// Shares out device memory within a recording: a slot is one real buffer, which passes from a dead value to a later one.
import { DeviceBuffer, ForeignBuffer } from '../../graph/gpu-pass.js';
import { type Command, type RecordedPass, type Recording, resourcesOf } from './recording.js';

/** The device memory that a recording needs. */
export interface Footprint {
  readonly bytes: number;
  /** Those of its largest value. */
  readonly largestBytes: number;
}

export interface Slots extends Footprint {
  /** The inputs have the first ones, in their order. */
  readonly sizes: readonly number[];
  readonly slotOf: ReadonlyMap<DeviceBuffer, number>;
}

export function assignSlots(recording: Recording, sizeFor: (byteLength: number) => number): Slots {
  const sizes: number[] = [];
  const slotOf = new Map<DeviceBuffer, number>();
  const spare: number[] = [];
  let largestBytes = 0;

  function place(buffer: DeviceBuffer): void {
    const size = sizeFor(buffer.byteLength);
    const found = spare.findIndex((slot) => sizes[slot] === size);
    slotOf.set(buffer, found >= 0 ? spare.splice(found, 1)[0] : sizes.push(size) - 1);
    largestBytes = Math.max(largestBytes, buffer.byteLength);
  }

  recording.inputs.forEach(place);
  const deaths = recording.deaths();
  for (const [i, pass] of recording.passes.entries()) {
    const used = pass.commands.flatMap(buffersOf);
    const scratch = used.filter((buffer) => !slotOf.has(buffer) && !pass.outputs.includes(buffer));
    const dying = new Set([...deaths[i], ...scratch]);
    for (const { from, to } of handOvers(pass, used, dying)) {
      slotOf.set(to, slotOf.get(from) as number);
      dying.delete(from);
    }
    for (const buffer of [...pass.outputs, ...scratch]) if (!slotOf.has(buffer)) place(buffer);
    for (const buffer of dying) spare.push(slotOf.get(buffer) as number);
  }
  return { sizes, slotOf, bytes: sizes.reduce((total, size) => total + size, 0), largestBytes };
}

function buffersOf(command: Command): DeviceBuffer[] {
  return resourcesOf(command).filter(
    (it): it is DeviceBuffer => it instanceof DeviceBuffer && !(it instanceof ForeignBuffer),
  );
}

/**
 * Values are immutable, so a kernel that changes one starts by copying it. Where nothing else reads the original, the
 * copy takes over its slot, and need not be made.
 */
function handOvers(
  { commands, inputs, outputs }: RecordedPass,
  used: readonly DeviceBuffer[],
  dying: ReadonlySet<DeviceBuffer>,
): { from: DeviceBuffer; to: DeviceBuffer }[] {
  return commands
    .filter((command) => command.kind === 'copy')
    .filter((copy) => {
      const { from, to, byteLength } = copy;
      const isWhole = byteLength === from.byteLength && byteLength === to.byteLength;
      const isLastUse = inputs.includes(from) && dying.has(from) && used.indexOf(from) === used.lastIndexOf(from);
      return isWhole && isLastUse && outputs.includes(to) && commands.find((it) => buffersOf(it).includes(to)) === copy;
    });
}
