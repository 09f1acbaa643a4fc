import { allFinished, ignore, WaitGroup } from '../../core/async/promises.js';
import { Semaphore } from '../../core/async/semaphore.js';
import type { DeviceBuffer, GpuTraits } from '../../graph/gpu-pass.js';
import { markPhase, type Profile } from '../../plan/profile.js';
import { traitsOf } from '../device/adapter.js';
import { CheckedDevice } from '../device/checked-device.js';
import { PipelineCache } from '../device/pipeline-cache.js';
import { BufferPool, type Lease } from '../memory/buffer-pool.js';
import { Transfers } from '../memory/transfers.js';
import { BindGroupCache } from './bind-groups.js';
import { PassEncoder, sliceSizesOf } from './encoding.js';
import { Frame } from './frame.js';
import { assignSlots, type Footprint, type FrameWork, footprintOf } from './frame-work.js';
import { addPassTimes } from './pass-timer.js';
import { dispatchesOf, type RecordedPass } from './recording.js';

export interface FrameQueueOptions {
  readonly framesInFlight: number;
  readonly memoryBudget: number;
  readonly profile: boolean;
}

/** About half a second of an integrated GPU, in multiply-adds. Drivers reset a card that is busy for two. */
const MOST_WORK_PER_SUBMISSION = 5e10;

/** One device, and the frames, pipelines and buffers that are reused on it. */
export class FrameQueue {
  readonly device: CheckedDevice;
  readonly traits: GpuTraits;
  readonly pool: BufferPool;
  readonly #pipelines: PipelineCache;
  readonly #bindGroups: BindGroupCache;
  readonly #transfers: Transfers;
  readonly #frameCount: Semaphore;
  /** The last one goes out first, so that a light load keeps only one warm. */
  readonly #idleFrames: Frame[];
  readonly #inFlight = new WaitGroup();

  /** `evict` drops one cached value when memory is short, and says whether there was one. */
  constructor(device: GPUDevice, options: FrameQueueOptions, evict: () => boolean) {
    this.device = new CheckedDevice(device);
    this.traits = traitsOf(device);
    this.pool = new BufferPool(this.device, options.memoryBudget, this.traits.maxBindingBytes, async () => {
      if (evict()) return true;
      if (this.#inFlight.size === 0) return false;
      await this.#inFlight.oneEnded();
      return true;
    });
    this.#pipelines = new PipelineCache(this.device);
    this.#bindGroups = new BindGroupCache(device);
    this.#transfers = new Transfers(this.device);
    const newFrame = (): Frame => new Frame(this.device, options.profile);
    this.#idleFrames = Array.from({ length: options.framesInFlight }, newFrame);
    this.#frameCount = new Semaphore(options.framesInFlight);
  }

  /**
   * Resolves when the work is in the device's queue and the next may start; `finished` resolves when its results are
   * on the host. Calls must come one at a time.
   */
  async start(work: FrameWork, profile: Profile): Promise<{ finished: Promise<void> }> {
    const release = await this.#frameCount.acquire();
    const frame = this.#idleFrames.pop() as Frame;
    markPhase(profile, 'wait');
    const retire = (): void => {
      frame.complete();
      this.#idleFrames.push(frame);
      release();
    };
    try {
      const { leases, timed } = await this.#submit(work, frame, profile);
      work.accepted?.(leases);
      const finished = this.#collect(work, frame, leases, timed, profile).finally(retire);
      this.#inFlight.add(finished);
      return { finished };
    } catch (error) {
      this.#bindGroups.clear();
      retire();
      throw error;
    }
  }

  measure(inputs: Iterable<DeviceBuffer>, passes: readonly RecordedPass[]): Footprint {
    return footprintOf(assignSlots(inputs, passes, this.pool.sizeFor));
  }

  async destroy(): Promise<void> {
    await this.#inFlight.allEnded();
    await this.#transfers.destroy();
    for (const frame of this.#idleFrames) frame.destroy();
    this.pool.destroy();
  }

  async #submit(
    work: FrameWork,
    frame: Frame,
    profile: Profile,
  ): Promise<{ leases: Map<DeviceBuffer, Lease>; timed: RecordedPass[] }> {
    for (const lease of work.resident.values()) frame.hold(lease);
    const before = { ...this.device.counts };
    const dispatches = dispatchesOf(work.passes);
    // Pipelines compile while the sources upload.
    const compiling = allFinished(
      [...new Set(dispatches.map(({ shader }) => shader))].map(
        async (it) => [it, await this.#pipelines.get(it)] as const,
      ),
    );
    compiling.catch(ignore);
    const leases = await this.#leaseBuffers(work, frame);
    await frame.ring.reset(sliceSizesOf(dispatches));
    await frame.timer?.reset(dispatches.length);
    markPhase(profile, 'encode');

    for (const [layout, bytes] of work.uploads) {
      await this.#transfers.upload(bytes, layout, (leases.get(layout) as Lease).buffer);
      profile.bytesUploaded += bytes.length;
    }
    markPhase(profile, 'upload');
    const passEncoder = new PassEncoder(this.device.raw, this.#bindGroups, frame, new Map(await compiling), leases);
    markPhase(profile, 'compile');

    const batches = splitForWatchdog(work.passes);
    for (const batch of batches) {
      const accepted = this.device.submit(`running ${batch.map(({ name }) => name).join(', ')}`, (encoder) => {
        passEncoder.encode(encoder, batch);
        if (batch === batches.at(-1)) frame.timer?.resolve(encoder);
        markPhase(profile, 'encode');
        frame.ring.flush();
      });
      markPhase(profile, 'submit');
      await accepted;
      markPhase(profile, 'wait');
    }
    profile.pipelinesCompiled += this.device.counts.pipelines - before.pipelines;
    profile.buffersAllocated += this.device.counts.buffers - before.buffers;
    return { leases, timed: passEncoder.timed };
  }

  async #leaseBuffers({ resident, uploads, passes }: FrameWork, frame: Frame): Promise<Map<DeviceBuffer, Lease>> {
    const leases = new Map(resident);
    for (const { size, users } of assignSlots(uploads.keys(), passes, this.pool.sizeFor)) {
      const lease = frame.hold(await this.pool.lease(users[0].label, size));
      for (const layout of users) leases.set(layout, lease);
    }
    return leases;
  }

  async #collect(
    { passes, downloads }: FrameWork,
    frame: Frame,
    leases: ReadonlyMap<DeviceBuffer, Lease>,
    timed: readonly RecordedPass[],
    profile: Profile,
  ): Promise<void> {
    const times = frame.timer?.read();
    await allFinished<unknown>([
      this.device.wait('finishing a frame', this.device.raw.queue.onSubmittedWorkDone()),
      ...downloads.map(({ from, into }) => this.#transfers.download((leases.get(from) as Lease).buffer, from, into)),
      ...(times ? [times] : []),
    ]);
    for (const { into } of downloads) profile.bytesDownloaded += into.length;
    addPassTimes(profile, passes, timed, await times);
    markPhase(profile, 'wait');
  }
}

function splitForWatchdog(passes: readonly RecordedPass[]): RecordedPass[][] {
  const batches: RecordedPass[][] = [];
  let work = Number.POSITIVE_INFINITY;
  for (const pass of passes) {
    if (work + pass.work > MOST_WORK_PER_SUBMISSION) {
      batches.push([]);
      work = 0;
    }
    batches[batches.length - 1].push(pass);
    work += pass.work;
  }
  return batches;
}
