import { allocateBytes, sizeClass } from '../core/memory.js';
import type { HostAllocator } from './host-values.js';

const MOST_IDLE_BUFFERS = 16;

/** Shared memory for values between passes. Reusing it saves the page faults, which cost more than a light filter. */
export class HostPool implements HostAllocator {
  readonly #mostIdleBytes: number;
  #idle: ArrayBufferLike[] = [];

  constructor(mostIdleBytes = 2 ** 29) {
    this.#mostIdleBytes = mostIdleBytes;
  }

  take(byteLength: number): Uint8Array {
    const size = sizeClass(byteLength);
    const found = this.#idle.findLastIndex((buffer) => buffer.byteLength === size);
    const [buffer] = found < 0 ? [allocateBytes(size, true).buffer] : this.#idle.splice(found, 1);
    return new Uint8Array(buffer, 0, byteLength);
  }

  give({ buffer }: Uint8Array): void {
    this.#idle.push(buffer);
    const idleBytes = (): number => this.#idle.reduce((total, { byteLength }) => total + byteLength, 0);
    while (this.#idle.length > MOST_IDLE_BUFFERS || idleBytes() > this.#mostIdleBytes) this.#idle.shift();
  }

  clear(): void {
    this.#idle = [];
  }
}
