import { asKilnError, KilnError } from '../core/errors.js';
import { formatBytes } from '../core/memory.js';
import { Turns } from '../core/turns.js';
import type { Backend, PlanMaker } from '../graph/backend.js';
import type { DeviceBuffer } from '../graph/gpu-pass.js';
import type { CachedNode } from '../graph/nodes.js';
import type { Plan, Value } from '../graph/plan.js';
import { markPhase, type Profile, startProfile } from '../graph/profile.js';
import { ValueCache } from '../graph/value-cache.js';
import { describeAdapter } from './adapter.js';
import type { Lease } from './buffer-pool.js';
import { type Recording, recordPlan } from './recording.js';
import { type Job, Runtime, type RuntimeOptions } from './runtime.js';

/**
 * Runs plans on WebGPU. Requests take turns from planning to submission, so each sees the cache as the one before left
 * it. They overlap from there on: one is read back while the next uploads.
 */
export class GpuBackend implements Backend {
  readonly kind = 'gpu';
  readonly description: string;
  readonly #runtime: Runtime;
  readonly #ownsDevice: boolean;
  readonly #turns = new Turns();
  readonly #cache = new ValueCache<Lease>((lease) => lease.release());

  constructor(device: GPUDevice, ownsDevice: boolean, options: RuntimeOptions) {
    this.description = describeAdapter(device.adapterInfo);
    this.#runtime = new Runtime(device, options, () => this.#cache.evictOldest());
    this.#ownsDevice = ownsDevice;
  }

  async execute(makePlan: PlanMaker): Promise<Profile> {
    try {
      const { profile, finished } = await this.#turns.take(() => this.#start(makePlan));
      await finished;
      return profile;
    } catch (error) {
      throw asKilnError(error, 'gpu-failed', 'the GPU backend failed');
    }
  }

  release(node: CachedNode, released: () => void): void {
    void this.#turns.take(() => {
      this.#cache.delete(node);
      released();
    });
  }

  dispose(): Promise<void> {
    return this.#turns.take(async () => {
      await this.#runtime.destroy();
      if (this.#ownsDevice) this.#runtime.device.raw.destroy();
    });
  }

  async #start(makePlan: PlanMaker): Promise<{ profile: Profile; finished: Promise<void> }> {
    const profile = startProfile('gpu');
    const plan = makePlan((node) => this.#cache.get(node) !== undefined);
    const recording = recordPlan(plan, this.#runtime.traits);
    this.#checkSizes(recording);
    const job = this.#jobFor(plan, recording);
    markPhase(profile, 'encodeMs');
    return { profile, ...(await this.#runtime.start(job, profile)) };
  }

  #checkSizes({ layouts, passes }: Recording): void {
    const limit = this.#runtime.traits.maxBindingBytes;
    const large = [...layouts.values(), ...passes.flatMap(({ creates }) => creates)].find(
      (it) => it.byteLength > limit,
    );
    if (!large) return;
    throw new KilnError(
      'too-large',
      `${large.label} takes ${formatBytes(large.byteLength)}, and this GPU binds at most ${formatBytes(limit)}; use the CPU backend`,
    );
  }

  #jobFor(plan: Plan, { passes, layouts }: Recording): Job {
    const layoutOf = (value: Value): DeviceBuffer => layouts.get(value) as DeviceBuffer;
    const uploads = new Map<DeviceBuffer, Uint8Array>();
    const resident = new Map<DeviceBuffer, Lease>();
    for (const value of plan.inputs) {
      const lease = this.#cache.get(value.source ?? (value.held as CachedNode));
      if (lease) resident.set(layoutOf(value), lease);
      else if (value.source) uploads.set(layoutOf(value), value.source.bytes);
    }
    for (const lease of resident.values()) lease.retain();
    return {
      resident,
      uploads,
      passes,
      downloads: plan.reads.map(({ value, into }) => ({ from: layoutOf(value), into })),
      accepted: (leases) => {
        for (const [value, layout] of layouts) {
          const nodes = value.source && uploads.has(layout) ? [value.source, ...value.cacheAs] : value.cacheAs;
          for (const node of nodes) this.#cache.set(node, (leases.get(layout) as Lease).retain());
        }
      },
    };
  }
}
