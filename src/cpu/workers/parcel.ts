import { allocateBytes, copyRows, isShared, type Rows, roundUp, sizeClass } from '../../core/memory.js';
import type { Task, Transfer } from '../tasks/task.js';

/** A task whose unshared memory has been moved into one buffer, the parcel, which a worker can be given. */
export interface PackedTask {
  readonly task: Task;
  readonly parcel: ArrayBufferLike;
  /** Copies the results out of the parcel once it is back. */
  unpack(returned: ArrayBufferLike): void;
}

/** `spare` is used if it is large enough. */
export function packTask(task: Task, spare: ArrayBufferLike | undefined, shared: boolean): PackedTask {
  const offsets = new Map<Transfer, number>();
  let size = 0;
  for (const transfer of [...task.loads, ...task.stores]) {
    if (isShared(transfer.host.bytes) || offsets.has(transfer)) continue;
    offsets.set(transfer, size);
    size += roundUp(transfer.rowBytes * transfer.rowCount, 64);
  }
  const parcel = spare && spare.byteLength >= size ? spare : allocateBytes(sizeClass(size), shared).buffer;
  const rowsIn = (buffer: ArrayBufferLike, transfer: Transfer): Rows => ({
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
