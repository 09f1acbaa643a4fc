import type { CheckedDevice } from '../device/checked-device.js';
import type { Lease } from '../memory/buffer-pool.js';
import { Readback } from '../memory/small-transfers.js';
import { UniformRing } from '../memory/uniform-ring.js';
import type { PassTimer } from './pass-timer.js';

/** What one request uses until the device has finished with it. A few frames take turns. */
export class Frame {
  readonly ring: UniformRing;
  readonly readback: Readback;
  /** Absent unless the engine profiles and the device has timestamps. */
  timer: PassTimer | undefined;
  readonly #leases: Lease[] = [];

  constructor(device: CheckedDevice) {
    this.ring = new UniformRing(device);
    this.readback = new Readback(device);
  }

  /** Takes over one of the lease's uses, until the frame completes. */
  hold(lease: Lease): Lease {
    this.#leases.push(lease);
    return lease;
  }

  complete(): void {
    // Last to first, so that the same request gets the same buffers again, and so the same bind groups.
    for (const lease of this.#leases.splice(0).reverse()) lease.release();
  }

  destroy(): void {
    this.ring.destroy();
    this.readback.destroy();
    this.timer?.destroy();
  }
}
