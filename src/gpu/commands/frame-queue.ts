// Takes a recording to the device: it finds the schedule, leases buffers, uploads, encodes, submits and reads back.
// Each request under way has a frame, and a few frames take turns, so one is read back while the next uploads.

import { throwIfAborted } from '../../core/async/abort.js';
import { allFinished, ignore, WaitGroup } from '../../core/async/promises.js';
import { Semaphore } from '../../core/async/semaphore.js';
import { LruCache } from '../../core/lru-cache.js';
import type { DeviceBuffer, GpuTraits } from '../../graph/gpu-pass.js';
import { markPhase, type Profile } from '../../plan/profile.js';
import { traitsOf } from '../device/adapter.js';
import { CheckedDevice } from '../device/checked-device.js';
import type { GpuPlatform } from '../device/gpu-platform.js';
import { PipelineCache } from '../device/pipeline-cache.js';
import { BufferPool, Lease, type MemoryLimits } from '../memory/buffer-pool.js';
import { type Download, Downloads } from '../memory/downloads.js';
import { SMALL_TRANSFER_BYTES, writeSmall } from '../memory/small-transfers.js';
import { Uploads } from '../memory/uploads.js';
import { activityOf, type Batch, batchesOf } from './batches.js';
import { PassEncoder } from './encoding.js';
import { Frame } from './frame.js';
import type { FrameWork, Scheduled } from './frame-work.js';
import { addPassTimes, joinGroups } from './pass-times.js';
import type { RecordedPass, Recording, RecordingTarget } from './recording.js';
import { Schedule } from './schedule.js';
import { shapeOf } from './shape.js';
import type { WorkLimit } from './work-limit.js';

export interface FrameQueueOptions {
  readonly framesInFlight: number;
  readonly memory: MemoryLimits;
  readonly profile: boolean;
  readonly platform: GpuPlatform;
  readonly workLimit: WorkLimit;
}

const MOST_SCHEDULES = 64;

/** A frame's work, once it is in the device's queue. */
interface Submission {
  readonly passes: readonly RecordedPass[];
  /** For each timed compute pass, the one of `passes` that it is part of. */
  readonly timed: readonly RecordedPass[];
  readonly leaseOf: (buffer: DeviceBuffer) => Lease;
  /** The reading of the small results, where there are any. */
  readonly readback?: Promise<void>;
  readonly largeDownloads: readonly Download[];
}

/** One device, and the frames, pipelines and buffers that are reused on it. */
export class FrameQueue implements RecordingTarget {
  readonly device: CheckedDevice;
  readonly traits: GpuTraits;
  readonly pool: BufferPool;
  readonly pipelines: PipelineCache;
  readonly uploads: Uploads;
  readonly #downloads: Downloads;
  readonly #workLimit: WorkLimit;
  readonly #isTimed: boolean;
  readonly #schedules = new LruCache<string, Schedule>(MOST_SCHEDULES);
  readonly #frameCount: Semaphore;
  /** The last one goes out first, so that a light load keeps only one warm. */
  readonly #idleFrames: Frame[];
  readonly #inFlight = new WaitGroup();
  #lastEndedAt = 0;

  /** `evict` drops one cached value when memory is short, and says whether there was one. */
  constructor(device: GPUDevice, options: FrameQueueOptions, evict: () => boolean) {
    this.device = new CheckedDevice(device, options.platform);
    this.#workLimit = options.workLimit;
    this.traits = traitsOf(device);
    this.pool = new BufferPool(this.device, options.memory, this.traits.maxBindingBytes, async () => {
      if (evict()) return true;
      if (this.#inFlight.size === 0) return false;
      await this.#inFlight.oneEnded();
      return true;
    });
    this.pipelines = new PipelineCache(this.device, !this.traits.software);
    this.uploads = new Uploads(this.device);
    this.#downloads = new Downloads(this.device);
    const newFrame = (): Frame => new Frame(this.device);
    this.#isTimed = options.profile && device.features.has('timestamp-query');
    this.#idleFrames = Array.from({ length: options.framesInFlight }, newFrame);
    this.#frameCount = new Semaphore(options.framesInFlight);
  }

  get mostWork(): number {
    return this.#workLimit.value;
  }

  schedule(recording: Recording): Scheduled {
    const shape = shapeOf(recording);
    const schedule = this.#schedules.getOrCreate(shape.key, () => new Schedule(recording, shape, this.pool.sizeFor));
    return { recording, shape, schedule };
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
      const submission = await this.#submit(work, frame, profile);
      work.accepted?.(submission.leaseOf);
      const finished = this.#collect(work, frame, submission, profile).finally(retire);
      this.#inFlight.add(finished);
      return { finished };
    } catch (error) {
      // Any of them may be invalid.
      work.schedule.bindGroups.clear();
      retire();
      throw error;
    }
  }

  /** Gives back the memory that waits to be used again. */
  trim(): void {
    this.pool.trim();
    this.uploads.trim();
    this.#downloads.trim();
  }

  async destroy(): Promise<void> {
    await this.#inFlight.allEnded();
    await this.uploads.destroy();
    this.#downloads.trim();
    for (const frame of this.#idleFrames) frame.destroy();
    this.pool.destroy();
  }

  async #submit(work: FrameWork, frame: Frame, profile: Profile): Promise<Submission> {
    const { recording, shape, schedule } = work;
    const { device } = this;
    for (const input of work.inputs) if (input instanceof Lease) frame.hold(input);
    const before = { ...device.counts };
    // Pipelines compile while the sources upload.
    const compiling = schedule.compile(recording, this.pipelines, frame.ring.strideOf);
    compiling.catch(ignore);
    const leases = await this.#leaseSlots(work, frame);
    const leaseOf = (named: DeviceBuffer): Lease => leases[schedule.slotOf[shape.numbers.get(named) as number]];
    const bufferOf = (named: DeviceBuffer): GPUBuffer => leaseOf(named).buffer;
    markPhase(profile, 'encode');

    const smallUploads: (() => void)[] = [];
    for (const [i, bytes] of work.inputs.entries()) {
      if (bytes instanceof Lease) continue;
      const [contents, { buffer }] = [recording.inputs[i], leases[i]];
      if (contents.byteLength > SMALL_TRANSFER_BYTES) await this.uploads.upload(bytes, contents, buffer);
      else smallUploads.push(() => writeSmall(device.raw.queue, bytes, contents, buffer));
      profile.bytesUploaded += bytes.length;
    }
    markPhase(profile, 'upload');
    const { dispatches, ringBytes } = await compiling;
    markPhase(profile, 'compile');

    await frame.ring.reset(ringBytes);
    if (this.#isTimed) frame.timer ??= new (await import('./pass-timer.js')).PassTimer(device);
    await frame.timer?.reset(dispatches.length);
    const largeDownloads = await frame.readback.reset(work.downloads);
    const bound = [frame.ring.buffer, ...leases.map(({ buffer }) => buffer), ...shape.foreign].map(idOf).join();
    const bindGroups = schedule.bindGroups.getOrCreate(bound, () => []);
    const passEncoder = new PassEncoder(device.raw, frame, dispatches, bindGroups, bufferOf);
    const passes = joinGroups(recording.passes);
    const batches = batchesOf(passes, this.mostWork);
    let earlier: Promise<void> | undefined;
    let readback: Promise<void> | undefined;
    for (const batch of batches) {
      const isLast = batch === batches.at(-1);
      const accepted = device.submit(activityOf(batch), (encoder) => {
        passEncoder.encode(encoder, batch.parts);
        if (isLast) {
          frame.timer?.resolve(encoder);
          frame.readback.encode(encoder, bufferOf);
        }
        markPhase(profile, 'encode');
        for (const upload of smallUploads.splice(0)) upload();
        markPhase(profile, 'upload');
        frame.ring.flush();
      });
      if (isLast && !frame.readback.isEmpty) readback = frame.readback.read(accepted);
      readback?.catch(ignore);
      const running = this.#workLimit.note(batch.work) ? this.#time(batch).catch(ignore) : undefined;
      markPhase(profile, 'submit');
      // After a failure, the frame is free only once its buffer is unmapped again.
      await accepted.catch(() => allFinished([accepted, readback ?? accepted]));
      // Only two heavy submissions are in the queue at a time, so that a signal can stop the rest.
      if (!isLast) {
        await earlier;
        throwIfAborted(work.signal);
      }
      earlier = running;
      markPhase(profile, 'wait');
    }
    profile.pipelinesCompiled += device.counts.pipelines - before.pipelines;
    profile.buffersAllocated += device.counts.buffers - before.buffers;
    return { passes, timed: passEncoder.timed, leaseOf, readback, largeDownloads };
  }

  /** Resolves when the batch that has just been submitted has run. */
  async #time(batch: Batch): Promise<void> {
    const submittedAt = performance.now();
    await this.device.wait(activityOf(batch), this.device.raw.queue.onSubmittedWorkDone());
    const startedAt = Math.max(submittedAt, this.#lastEndedAt);
    this.#lastEndedAt = performance.now();
    // A software driver compiles as it first runs a shader, and no system resets it.
    if (!this.traits.software) this.#workLimit.learn(batch.work, this.#lastEndedAt - startedAt);
  }

  async #leaseSlots({ inputs, shape, schedule }: FrameWork, frame: Frame): Promise<Lease[]> {
    const leases: Lease[] = [];
    for (const [slot, size] of schedule.slotSizes.entries()) {
      const input = inputs[slot];
      const labelOf = (): string => [...shape.numbers.keys()][schedule.slotOf.indexOf(slot)].label;
      leases.push(input instanceof Lease ? input : frame.hold(await this.pool.lease(labelOf, size)));
    }
    return leases;
  }

  async #collect({ downloads }: FrameWork, frame: Frame, submission: Submission, profile: Profile): Promise<void> {
    const { passes, timed, leaseOf, readback, largeDownloads } = submission;
    const times = frame.timer?.read();
    const download = async (large: Download): Promise<void> => {
      const filled = await this.#downloads.download(leaseOf(large.from).buffer, large);
      profile.bytesDownloaded += filled;
    };
    await allFinished<unknown>([
      // The small results are the last that the device writes.
      readback ?? this.device.wait('finishing a frame', this.device.raw.queue.onSubmittedWorkDone()),
      ...largeDownloads.filter(({ neededBytes }) => !neededBytes).map(download),
      ...(times ? [times] : []),
    ]);
    await allFinished(largeDownloads.filter(({ neededBytes }) => neededBytes).map(download));
    for (const small of downloads) if (!largeDownloads.includes(small)) profile.bytesDownloaded += small.into.length;
    addPassTimes(profile, passes, timed, await times);
    markPhase(profile, 'wait');
  }
}

const ids = new WeakMap<object, number>();
let idCount = 0;

function idOf(object: object): number {
  if (!ids.has(object)) ids.set(object, idCount++);
  return ids.get(object) as number;
}
