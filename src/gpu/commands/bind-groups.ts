import { LruCache } from '../../core/lru-cache.js';

const MOST_BIND_GROUPS = 256;

/** Making a bind group costs as much as the rest of a dispatch, and a repeated request needs the same ones again. */
export class BindGroupCache {
  readonly #device: GPUDevice;
  readonly #groups = new LruCache<string, GPUBindGroup>(MOST_BIND_GROUPS);
  readonly #ids = new WeakMap<object, number>();
  #nextId = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  get(label: string, layout: GPUBindGroupLayout, entries: GPUBindGroupEntry[]): GPUBindGroup {
    let key = `${this.#idOf(layout)}`;
    for (const { resource } of entries) {
      const { buffer, offset = 0, size } = resource as GPUBufferBinding;
      key += ` ${this.#idOf(buffer ?? resource)}:${offset}:${size}`;
    }
    return this.#groups.getOrCreate(key, () => this.#device.createBindGroup({ label, layout, entries }));
  }

  /** After a failed submission, any of them may be invalid. */
  clear(): void {
    this.#groups.clear();
  }

  #idOf(object: object): number {
    if (!this.#ids.has(object)) this.#ids.set(object, this.#nextId++);
    return this.#ids.get(object) as number;
  }
}
