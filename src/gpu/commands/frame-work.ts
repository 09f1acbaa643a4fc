import type { DeviceBuffer } from '../../graph/gpu-pass.js';
import type { Lease } from '../memory/buffer-pool.js';
import type { RecordedPass } from './recording.js';

/** What one frame does: the data that it starts from, its passes, and the data that it hands back. */
export interface FrameWork {
  /** On the device already. The frame takes over one use of each lease. */
  readonly resident: ReadonlyMap<DeviceBuffer, Lease>;
  readonly uploads: ReadonlyMap<DeviceBuffer, Uint8Array>;
  readonly passes: readonly RecordedPass[];
  readonly downloads: readonly { readonly from: DeviceBuffer; readonly into: Uint8Array }[];
  /** Called once the device has accepted the commands, with the buffers that they use. */
  accepted?(leases: ReadonlyMap<DeviceBuffer, Lease>): void;
}

/** One real buffer, and the values that take turns in it. */
export interface Slot {
  readonly size: number;
  readonly users: DeviceBuffer[];
}

/** Shares out buffers: one passes from a dead value to a later one of its size. */
export function assignSlots(
  inputs: Iterable<DeviceBuffer>,
  passes: readonly RecordedPass[],
  sizeFor: (byteLength: number) => number,
): Slot[] {
  const slots: Slot[] = [];
  const slotOf = new Map<DeviceBuffer, Slot>();
  const spare: Slot[] = [];
  for (const { creates, releases } of [{ creates: inputs, releases: [] }, ...passes]) {
    for (const layout of creates) {
      const size = sizeFor(layout.byteLength);
      const found = spare.findIndex((slot) => slot.size === size);
      const [slot] = found >= 0 ? spare.splice(found, 1) : [{ size, users: [] }];
      if (found < 0) slots.push(slot);
      slot.users.push(layout);
      slotOf.set(layout, slot);
    }
    for (const layout of releases) spare.push(slotOf.get(layout) as Slot);
  }
  return slots;
}

/** The device memory that some passes need. */
export interface Footprint {
  readonly bytes: number;
  readonly largest: DeviceBuffer;
}

export function footprintOf(slots: readonly Slot[]): Footprint {
  let bytes = 0;
  let [largest] = slots[0].users;
  for (const { size, users } of slots) {
    bytes += size;
    for (const user of users) if (user.byteLength > largest.byteLength) largest = user;
  }
  return { bytes, largest };
}
