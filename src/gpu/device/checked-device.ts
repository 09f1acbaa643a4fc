import { KilnError, reasonOf } from '../../core/errors.js';
import type { GpuPlatform } from './gpu-platform.js';

const SCOPES = ['validation', 'out-of-memory', 'internal'] as const;

/** A device whose failures become exceptions. WebGPU itself reports them on the side, and carries on with zeros. */
export class CheckedDevice {
  readonly raw: GPUDevice;
  /** Running totals, which the profiler reads. */
  readonly counts = { buffers: 0, pipelines: 0 };
  readonly #platform: GpuPlatform;
  #lostReason: string | undefined;

  constructor(raw: GPUDevice, platform: GpuPlatform) {
    this.raw = raw;
    this.#platform = platform;
    void raw.lost.then(({ message, reason }) => {
      this.#lostReason = reasonOf(message || reason);
    });
  }

  /**
   * Runs `action` at once, inside error scopes, and resolves when the device has accepted what it did. Scopes are a
   * stack that the whole device shares, so `action` must not be asynchronous.
   */
  async check<T>(activity: string, action: () => T): Promise<T> {
    for (const scope of SCOPES) this.raw.pushErrorScope(scope);
    let popped: Promise<(GPUError | null)[]>;
    let result: T;
    try {
      result = action();
    } finally {
      popped = Promise.all(SCOPES.map(() => this.raw.popErrorScope().catch(() => null)));
    }
    const [internal, outOfMemory, validation] = await popped;
    // On a lost device every scope pops null.
    this.throwIfLost(activity);
    if (outOfMemory) throw new KilnError('out-of-memory', `the GPU ran out of memory while ${activity}`);
    const failure = validation ?? internal;
    if (failure) throw new KilnError('gpu-failed', `the GPU failed while ${activity}: ${reasonOf(failure)}`);
    return result;
  }

  /** Awaits one of the device's promises. */
  async wait<T>(activity: string, pending: Promise<T>): Promise<T> {
    try {
      const result = await this.#platform.waitForDevice(pending, this.raw);
      this.throwIfLost(activity);
      return result;
    } catch (error) {
      // A failed mapping can be reported before the loss that caused it, so give the device one more turn.
      await this.check(activity, () => {});
      throw new KilnError('gpu-failed', `the GPU failed while ${activity}: ${reasonOf(error)}`, { cause: error });
    }
  }

  /** Encodes and submits one command buffer. */
  submit(activity: string, encode: (encoder: GPUCommandEncoder) => void): Promise<void> {
    return this.check(activity, () => {
      const encoder = this.raw.createCommandEncoder({ label: activity });
      encode(encoder);
      this.raw.queue.submit([encoder.finish({ label: activity })]);
    });
  }

  createBuffer(label: string, size: number, usage: number): Promise<GPUBuffer> {
    this.counts.buffers++;
    return this.check(`allocating ${label}`, () => this.raw.createBuffer({ label, size, usage }));
  }

  throwIfLost(activity: string): void {
    if (this.#lostReason === undefined) return;
    throw new KilnError('device-lost', `the GPU device was lost while ${activity}: ${this.#lostReason}`);
  }
}
