// Takes a recording to the device: it finds the schedule, leases buffers, uploads, encodes, submits and reads back.
// Each request under way has a frame, and a few frames take turns, so one is read back while the next uploads.
import { allFinished, ignore, WaitGroup } from '../../core/async/promises.js';
import { Semaphore } from '../../core/async/semaphore.js';
import { LruCache } from '../../core/lru-cache.js';
import type { DeviceBuffer, GpuTraits } from '../../graph/gpu-pass.js';
import { markPhase, type Profile } from '../../plan/profile.js';
import { traitsOf } from '../device/adapter.js';
import { CheckedDevice } from '../device/checked-device.js';
import { PipelineCache } from '../device/pipeline-cache.js';
import { BufferPool, Lease } from '../memory/buffer-pool.js';
import { type Download, Downloads } from '../memory/downloads.js';
import { SMALL_TRANSFER_BYTES, writeSmall } from '../memory/small-transfers.js';
import { Uploads } from '../memory/uploads.js';
import { PassEncoder } from './encoding.js';
import { Frame } from './frame.js';
import type { FrameWork, Scheduled } from './frame-work.js';
import { addPassTimes, joinGroups } from './pass-timer.js';
import type { RecordedPass, Recording } from './recording.js';
import { Schedule } from './schedule.js';
import { shapeOf } from './shape.js';

export interface FrameQueueOptions {
  readonly framesInFlight: number;
  readonly memoryBudget: number;
  readonly profile: boolean;
}

/** About half a second of an integrated GPU, in multiply-adds. Drivers reset a card that is busy for two. */
const MOST_WORK_PER_SUBMISSION = 5e10;
/** The device starts on a long chain while the rest of it is encoded. */
const MOST_PASSES_PER_SUBMISSION = 200;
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
export class FrameQueue {
  readonly device: CheckedDevice;
  readonly traits: GpuTraits;
  readonly pool: BufferPool;
  readonly pipelines: PipelineCache;
  readonly uploads: Uploads;
  readonly #downloads: Downloads;
  readonly #schedules = new LruCache<string, Schedule>(MOST_SCHEDULES);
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
    this.pipelines = new PipelineCache(this.device);
    this.uploads = new Uploads(this.device);
    this.#downloads = new Downloads(this.device);
    const newFrame = (): Frame => new Frame(this.device, options.profile);
    this.#idleFrames = Array.from({ length: options.framesInFlight }, newFrame);
    this.#frameCount = new Semaphore(options.framesInFlight);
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

  async destroy(): Promise<void> {
    await this.#inFlight.allEnded();
    await this.uploads.destroy();
    this.#downloads.destroy();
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
    await frame.timer?.reset(dispatches.length);
    const largeDownloads = await frame.readback.reset(work.downloads);
    const bound = [frame.ring.buffer, ...leases.map(({ buffer }) => buffer), ...shape.foreign].map(idOf).join();
    const bindGroups = schedule.bindGroups.getOrCreate(bound, () => []);
    const passEncoder = new PassEncoder(device.raw, frame, dispatches, bindGroups, bufferOf);
    const passes = joinGroups(recording.passes);
    const batches = splitIntoSubmissions(passes);
    let readback: Promise<void> | undefined;
    for (const batch of batches) {
      const isLast = batch === batches.at(-1);
      const accepted = device.submit(activityOf(batch), (encoder) => {
        passEncoder.encode(encoder, batch);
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
      markPhase(profile, 'submit');
      // After a failure, the frame is free only once its buffer is unmapped again.
      await accepted.catch(() => allFinished([accepted, readback ?? accepted]));
      markPhase(profile, 'wait');
    }
    profile.pipelinesCompiled += device.counts.pipelines - before.pipelines;
    profile.buffersAllocated += device.counts.buffers - before.buffers;
    return { passes, timed: passEncoder.timed, leaseOf, readback, largeDownloads };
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

function activityOf(passes: readonly RecordedPass[]): string {
  return passes.length > 0 ? `running ${[...new Set(passes.map(({ name }) => name))].join(', ')}` : 'copying';
}

/** There is at least one batch, which the small transfers need. */
function splitIntoSubmissions(passes: readonly RecordedPass[]): RecordedPass[][] {
  const batches: RecordedPass[][] = [[]];
  let work = 0;
  for (const pass of passes) {
    const isFull = batches[batches.length - 1].length === MOST_PASSES_PER_SUBMISSION;
    if (isFull || (work > 0 && work + pass.work > MOST_WORK_PER_SUBMISSION)) {
      batches.push([]);
      work = 0;
    }
    batches[batches.length - 1].push(pass);
    work += pass.work;
  }
  return batches;
}
