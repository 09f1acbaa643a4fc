import type { DeviceBuffer } from '../../graph/gpu-pass.js';
import type { Lease } from '../memory/buffer-pool.js';
import type { Download } from '../memory/downloads.js';
import type { Recording } from './recording.js';
import type { Schedule } from './schedule.js';
import type { Shape } from './shape.js';

/** A recording, and the schedule that it shares with all others of its shape. */
export interface Scheduled {
  readonly recording: Recording;
  readonly shape: Shape;
  readonly schedule: Schedule;
}

/** What one frame does: the data that it starts from, its passes, and the data that it hands back. */
export interface FrameWork extends Scheduled {
  /** For each of the recording's inputs: bytes to upload, or a lease, one use of which the frame takes over. */
  readonly inputs: readonly (Uint8Array | Lease)[];
  readonly downloads: readonly Download[];
  /** Stops it between submissions. */
  readonly signal?: AbortSignal;
  /** Called once the device has accepted the commands. */
  accepted?(leaseOf: (buffer: DeviceBuffer) => Lease): void;
}
