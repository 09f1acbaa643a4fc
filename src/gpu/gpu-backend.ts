import { throwIfAborted } from '../core/async/abort.js';
import { Semaphore } from '../core/async/semaphore.js';
import { asKilnError, hasCode } from '../core/errors.js';
import { allocateBytes } from '../core/memory.js';
import type { DeviceBuffer, GpuTraits } from '../graph/gpu-pass.js';
import type { CachedNode } from '../graph/nodes.js';
import { hostBytes } from '../graph/types.js';
import type { Backend, ExecuteOptions, PlanMaker } from '../plan/backend.js';
import { type Plan, type Value, valuesOf } from '../plan/plan.js';
import { markPhase, type Profile, startProfile } from '../plan/profile.js';
import type { PlanReport } from '../plan/report.js';
import { ValueCache } from '../plan/value-cache.js';
import type { UserModule } from '../wgsl/user-source.js';
import { reportOf } from './commands/explain.js';
import { FrameQueue, type FrameQueueOptions } from './commands/frame-queue.js';
import type { FrameWork } from './commands/frame-work.js';
import { joinGroups, layoutOf, type Recording, recordPlan } from './commands/recording.js';
import { describeAdapter } from './device/adapter.js';
import { validateModule } from './device/validation.js';
import { Lease } from './memory/buffer-pool.js';
import { withCheapPassesRepeated } from './tiling/recompute.js';

/** Larger tiles are no faster, since transfers set the pace. */
const LARGEST_TILE_BYTES = 2 ** 27;
/** Each time that memory runs out, tiles get this much smaller, down to the smallest. */
const TILE_SHRINKAGE = 4;
const SMALLEST_TILE_BYTES = 2 ** 14;

/**
 * Runs plans on WebGPU. Requests take turns from planning to submission, so each sees the cache as the one before left
 * it. They overlap from there on: one is read back while the next uploads.
 */
export class GpuBackend implements Backend {
  readonly kind = 'gpu';
  readonly description: string;
  readonly device: GPUDevice;
  readonly #queue: FrameQueue;
  readonly #ownsDevice: boolean;
  readonly #mutex = new Semaphore();
  /** A value that was made in tiles is held on the host. */
  readonly #cache = new ValueCache<Lease | Uint8Array>((held) => held instanceof Lease && held.release());
  readonly #isHeld = (node: CachedNode): boolean => this.#cache.get(node) !== undefined;

  constructor(device: GPUDevice, ownsDevice: boolean, options: FrameQueueOptions) {
    this.description = describeAdapter(device.adapterInfo);
    this.device = device;
    this.#queue = new FrameQueue(device, options, () => this.#cache.evictOldest());
    this.#ownsDevice = ownsDevice;
  }

  async execute(makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    try {
      const { profile, finished } = await this.#mutex.run(() => this.#start(makePlan, options), {
        signal: options.signal,
      });
      await finished;
      return profile;
    } catch (error) {
      throw asKilnError(error, 'gpu-failed', 'the GPU backend failed');
    }
  }

  explain(makePlan: PlanMaker): PlanReport {
    const plan = makePlan(this.#isHeld);
    const recording = recordPlan(plan, this.#queue.traits);
    return this.#fits(plan, recording) ? reportOf(plan, recording) : this.#reportTiled(this.#forTiles(plan));
  }

  async validate(source: UserModule): Promise<GpuTraits> {
    await validateModule(this.#queue.device, source);
    return this.#queue.traits;
  }

  release(node: CachedNode, released: () => void): void {
    void this.#mutex.run(() => {
      this.#cache.delete(node);
      released();
    });
  }

  dispose(): Promise<void> {
    return this.#mutex.run(async () => {
      await this.#queue.destroy();
      if (this.#ownsDevice) this.device.destroy();
    });
  }

  async #start(
    makePlan: PlanMaker,
    { signal, onPlan }: ExecuteOptions,
  ): Promise<{ profile: Profile; finished?: Promise<void> }> {
    const profile = startProfile('gpu');
    // 0 stands for no tiles. Running out of memory has emptied the cache, so each try plans afresh.
    for (let tileBytes = 0; ; ) {
      throwIfAborted(signal);
      const plan = makePlan(this.#isHeld);
      const recording = recordPlan(plan, this.#queue.traits);
      const largestTile = Math.min(LARGEST_TILE_BYTES, this.#queue.pool.budget / TILE_SHRINKAGE);
      if (!tileBytes && !this.#fits(plan, recording)) tileBytes = largestTile;
      const tiled = tileBytes ? this.#forTiles(plan) : undefined;
      onPlan?.(tiled ? this.#reportTiled(tiled) : reportOf(plan, recording));
      markPhase(profile, 'encode');
      try {
        if (!tiled) return { profile, ...(await this.#queue.start(this.#workFor(plan, recording), profile)) };
        await this.#runInTiles(tiled, tileBytes, profile, signal);
        return { profile };
      } catch (error) {
        if (!hasCode(error, 'out-of-memory') || tileBytes === SMALLEST_TILE_BYTES) throw error;
        const tried = tileBytes || this.#queue.measure(inputsOf(plan, recording), recording.passes).bytes;
        tileBytes = Math.max(SMALLEST_TILE_BYTES, Math.min(largestTile, tried / TILE_SHRINKAGE));
      }
    }
  }

  #forTiles(plan: Plan): Plan {
    // A software driver copies faster than it computes.
    return this.#queue.traits.software ? plan : withCheapPassesRepeated(plan);
  }

  #reportTiled(plan: Plan): PlanReport {
    return reportOf(plan, recordPlan(plan, this.#queue.traits), 'in tiles, since the plan does not fit the device');
  }

  #fits(plan: Plan, recording: Recording): boolean {
    const { bytes, largest } = this.#queue.measure(inputsOf(plan, recording), recording.passes);
    return bytes <= this.#queue.pool.budget && largest.byteLength <= this.#queue.traits.maxBindingBytes;
  }

  #workFor(plan: Plan, { passes, layouts }: Recording): FrameWork {
    const layoutFor = (value: Value): DeviceBuffer => layouts.get(value) as DeviceBuffer;
    const uploads = new Map<DeviceBuffer, Uint8Array>();
    const resident = new Map<DeviceBuffer, Lease>();
    for (const value of plan.inputs) {
      const data = this.#find(value);
      if (data instanceof Lease) resident.set(layoutFor(value), data.retain());
      else uploads.set(layoutFor(value), data);
    }
    return {
      resident,
      uploads,
      passes: joinGroups(plan, passes),
      downloads: plan.reads.map(({ value, into }) => ({ from: layoutFor(value), into })),
      accepted: (leases) => {
        for (const [value, layout] of layouts) {
          const nodes = value.source && uploads.has(layout) ? [value.source, ...value.cacheAs] : value.cacheAs;
          for (const node of nodes) this.#cache.set(node, (leases.get(layout) as Lease).retain());
        }
      },
    };
  }

  #find({ source, held }: Value): Lease | Uint8Array {
    return (this.#cache.get(source ?? (held as CachedNode)) ?? source?.bytes) as Lease | Uint8Array;
  }

  async #runInTiles(plan: Plan, wantedBytes: number, profile: Profile, signal?: AbortSignal): Promise<void> {
    const queue = this.#queue;
    const { TiledRun } = await import('./tiling/tiled-run.js');
    const run = new TiledRun(queue, plan, await this.#bringToHost(plan.inputs, profile), profile);
    const measure = queue.measure.bind(queue);
    await run.run({ traits: queue.traits, wantedBytes, mostBytes: queue.pool.budget, measure }, signal);
    for (const value of valuesOf(plan)) for (const node of value.cacheAs) this.#cache.set(node, run.values.of(value));
  }

  async #bringToHost(values: readonly Value[], profile: Profile): Promise<Uint8Array[]> {
    const resident = new Map<DeviceBuffer, Lease>();
    const downloads: { from: DeviceBuffer; into: Uint8Array }[] = [];
    const onHost = values.map((value) => {
      const data = value.source?.bytes ?? this.#find(value);
      if (!(data instanceof Lease)) return data;
      const download = { from: layoutOf(value), into: allocateBytes(hostBytes(value.type)) };
      resident.set(download.from, data.retain());
      downloads.push(download);
      return download.into;
    });
    await (await this.#queue.start({ resident, uploads: new Map(), passes: [], downloads }, profile)).finished;
    return onHost;
  }
}

function inputsOf(plan: Plan, { layouts }: Recording): DeviceBuffer[] {
  return plan.inputs.map((value) => layouts.get(value) as DeviceBuffer);
}
