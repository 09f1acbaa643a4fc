import { copyRows, isShared, type Rows, roundUp, sizeClass } from '../../core/memory.js';
import type { Task, Transfer } from '../tasks/task.js';

/** A task whose unshared memory has been moved into one buffer, which can be handed to a worker without a copy. */
export interface PackedTask {
  readonly task: Task;
  readonly parcel: ArrayBuffer;
  /** Copies the results out of the parcel once it is back. */
  unpack(returned: ArrayBuffer): void;
}

/** `spare` is used if it is large enough. */
export function packTask(task: Task, spare: ArrayBuffer | undefined): PackedTask {
  const offsets = new Map<Transfer, number>();
  let size = 0;
  for (const transfer of [...task.loads, ...task.stores]) {
    if (isShared(transfer.host.bytes) || offsets.has(transfer)) continue;
    offsets.set(transfer, size);
    size += roundUp(transfer.rowBytes * transfer.rowCount, 64);
  }
  const parcel = spare && spare.byteLength >= size ? spare : new ArrayBuffer(sizeClass(size));
  const rowsIn = (buffer: ArrayBuffer, transfer: Transfer): Rows => ({
    bytes: new Uint8Array(buffer, offsets.get(transfer), transfer.rowBytes * transfer.rowCount),
    pitch: transfer.rowBytes,
  });
  const moved = (transfer: Transfer): Transfer =>
    offsets.has(transfer) ? { ...transfer, host: rowsIn(parcel, transfer) } : transfer;

  for (const load of task.loads) {
    if (offsets.has(load)) copyRows(load.host, rowsIn(parcel, load), load.rowBytes, load.rowCount);
  }
  return {
    task: { ...task, loads: task.loads.map(moved), stores: task.stores.map(moved) },
    parcel,
    unpack(returned) {
      for (const store of task.stores) {
        if (offsets.has(store)) copyRows(rowsIn(returned, store), store.host, store.rowBytes, store.rowCount);
      }
    },
  };
}
