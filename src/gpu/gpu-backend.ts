// The GPU backend has a plan's kernels record their commands, and hands the recording to the frame queue. It keeps the
// values that are held between requests, and runs a plan in tiles where it does not fit the device.
import { throwIfAborted } from '../core/async/abort.js';
import { IdleTimer } from '../core/async/idle-timer.js';
import { allFinished } from '../core/async/promises.js';
import { Semaphore } from '../core/async/semaphore.js';
import { asKilnError, hasCode } from '../core/errors.js';
import { wholeOf } from '../core/region.js';
import { type DeviceBuffer, DeviceImage, type GpuTraits } from '../graph/gpu-pass.js';
import type { CachedNode, SourceNode } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';
import type { Backend, ExecuteOptions, PlanMaker } from '../plan/backend.js';
import { type Plan, tabulating, type Value, valuesOf } from '../plan/plan.js';
import { markPhase, type Profile, startProfile } from '../plan/profile.js';
import type { PlanReport } from '../plan/report.js';
import { ValueCache } from '../plan/value-cache.js';
import type { UserModule } from '../wgsl/user-source.js';
import { reportOf } from './commands/explain.js';
import { FrameQueue, type FrameQueueOptions } from './commands/frame-queue.js';
import type { FrameWork, Scheduled } from './commands/frame-work.js';
import { dispatchesOf, type RecordedPlan, recordPlan } from './commands/recording.js';
import type { Footprint } from './commands/slots.js';
import { describeAdapter } from './device/adapter.js';
import type { GpuPlatform } from './device/gpu-platform.js';
import { validateModule } from './device/validation.js';
import { Lease, SPARE_SHARE } from './memory/buffer-pool.js';
import { SMALL_TRANSFER_BYTES } from './memory/small-transfers.js';
import { withCheapPassesRepeated } from './tiling/recompute.js';

/** Larger tiles are no faster, since transfers set the pace. */
const LARGEST_TILE_BYTES = 2 ** 27;
/** Each time that memory runs out, tiles get this much smaller, down to the smallest. */
const TILE_SHRINKAGE = 4;
const SMALLEST_TILE_BYTES = 2 ** 14;
/** After this long without a request, memory that only waits to be used again is given back. */
const IDLE_MS = 2000;

function isHeldAlone({ held, cacheAs }: Value): boolean {
  return held !== undefined && cacheAs.length === 0;
}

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
  readonly #cache = new ValueCache<Lease | Uint8Array>((held) => {
    if (held instanceof Lease) held.release();
    this.#idle.restart();
  });
  readonly #idle = new IdleTimer(IDLE_MS, () => this.#trim());
  readonly #platform: GpuPlatform;
  readonly #isHeld = (node: CachedNode): boolean => this.#cache.get(node) !== undefined;

  constructor(device: GPUDevice, ownsDevice: boolean, options: FrameQueueOptions) {
    this.description = describeAdapter(device.adapterInfo);
    this.device = device;
    this.#queue = new FrameQueue(device, options, () => this.#cache.evictOldest());
    this.#ownsDevice = ownsDevice;
    this.#platform = options.platform;
  }

  execute(makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    return this.#idle.during(async () => {
      try {
        const start = () => this.#start(makePlan, options);
        const { profile, finished } = await this.#mutex.run(start, { signal: options.signal });
        await finished;
        return profile;
      } catch (error) {
        throw asKilnError(error, 'gpu-failed', 'the GPU backend failed');
      }
    });
  }

  explain(makePlan: PlanMaker): PlanReport {
    const plan = makePlan(this.#isHeld);
    const recording = recordPlan(plan, this.#queue);
    const { schedule } = this.#queue.schedule(recording);
    return this.#fits(schedule) ? reportOf(plan, recording) : this.#reportTiled(this.#forTiles(plan));
  }

  async compile(makePlan: PlanMaker): Promise<void> {
    const { passes } = recordPlan(makePlan(this.#isHeld), this.#queue);
    await allFinished(dispatchesOf(passes).map(({ shader }) => this.#queue.pipelines.get(shader)));
  }

  stageAhead({ type, bytes }: SourceNode<ImageType>): ((bottom: number) => void) | undefined {
    if (bytes.length <= SMALL_TRANSFER_BYTES) return undefined;
    this.#idle.restart();
    return this.#queue.uploads.stageAhead(bytes, new DeviceImage('', wholeOf(type), type));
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
      // Such a request would take the place of a frame in flight.
      if (plan.reads.length === 0 && plan.passes.length === 0 && plan.inputs.every(isHeldAlone)) return { profile };
      for (const _ of tabulating(plan, 'gpu')) {
        await this.#platform.yieldToEventLoop();
        throwIfAborted(signal);
      }
      const recording = recordPlan(plan, this.#queue);
      const scheduled = this.#queue.schedule(recording);
      const largestTile = Math.min(LARGEST_TILE_BYTES, this.#queue.pool.budget / TILE_SHRINKAGE);
      if (!tileBytes && !this.#fits(scheduled.schedule)) tileBytes = largestTile;
      const tiled = tileBytes ? this.#forTiles(plan) : undefined;
      onPlan?.(tiled ? this.#reportTiled(tiled) : reportOf(plan, recording));
      markPhase(profile, 'encode');
      try {
        if (!tiled) {
          const work = this.#workFor(plan, recording, scheduled, signal);
          return { profile, ...(await this.#queue.start(work, profile)) };
        }
        await this.#runInTiles(tiled, tileBytes, profile, signal);
        return { profile };
      } catch (error) {
        if (!hasCode(error, 'out-of-memory') || tileBytes === SMALLEST_TILE_BYTES) throw error;
        const tried = tileBytes || scheduled.schedule.bytes;
        tileBytes = Math.max(SMALLEST_TILE_BYTES, Math.min(largestTile, tried / TILE_SHRINKAGE));
      }
    }
  }

  #trim(): void {
    this.#cache.endTrials();
    this.#queue.trim();
  }

  #forTiles(plan: Plan): Plan {
    // A software driver copies faster than it computes.
    return this.#queue.traits.software ? plan : withCheapPassesRepeated(plan);
  }

  #reportTiled(plan: Plan): PlanReport {
    return reportOf(plan, recordPlan(plan, this.#queue), 'in tiles, since the plan does not fit the device');
  }

  #fits({ bytes, largestBytes }: Footprint): boolean {
    return bytes <= this.#queue.pool.budget && largestBytes <= this.#queue.traits.maxBindingBytes;
  }

  #workFor(plan: Plan, { buffers }: RecordedPlan, scheduled: Scheduled, signal?: AbortSignal): FrameWork {
    const found = plan.inputs.map((value) => this.#find(value));
    const inputs = found.map((data) => (data instanceof Lease ? data.retain() : data));
    const uploads = plan.inputs.filter(({ source }, i) => source && !(found[i] instanceof Lease));
    if (uploads.length > 0) {
      this.#cache.endTrials();
      const sources = plan.inputs.flatMap(({ source }) => source ?? []);
      this.#cache.trimSources(sources, SPARE_SHARE * this.#queue.pool.budget);
    }
    return {
      signal,
      inputs,
      downloads: plan.reads.map(({ value, ...read }) => ({ from: buffers.get(value) as DeviceBuffer, ...read })),
      accepted: (leaseOf) => {
        const hold = (node: CachedNode | SourceNode, value: Value): void =>
          this.#cache.set(node, leaseOf(buffers.get(value) as DeviceBuffer).retain());
        for (const value of uploads) hold(value.source as SourceNode, value);
        for (const value of buffers.keys()) for (const node of value.cacheAs) hold(node, value);
      },
      // Spreads come last on a frame's path: Node 20 takes microseconds to add keys after one.
      ...scheduled,
    };
  }

  #find({ source, held }: Value): Lease | Uint8Array {
    return (this.#cache.get(source ?? (held as CachedNode)) ?? source?.bytes) as Lease | Uint8Array;
  }

  async #runInTiles(plan: Plan, wantedBytes: number, profile: Profile, signal?: AbortSignal): Promise<void> {
    const queue = this.#queue;
    const { bringToHost, TiledRun } = await import('./tiling/tiled-run.js');
    const inputs = await bringToHost(queue, plan.inputs, (value) => value.source?.bytes ?? this.#find(value), profile);
    const run = new TiledRun(queue, plan, inputs, profile);
    await run.run(
      {
        traits: queue.traits,
        mostWork: queue.mostWork,
        wantedBytes,
        mostBytes: queue.pool.ceiling,
        sizeFor: queue.pool.sizeFor,
      },
      signal,
    );
    for (const value of valuesOf(plan)) for (const node of value.cacheAs) this.#cache.set(node, run.values.of(value));
  }
}
