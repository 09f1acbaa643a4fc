import { throwIfAborted } from '../../core/async/abort.js';
import { allFinished, ignore } from '../../core/async/promises.js';
import { allocateBytes, copyRows, type Rows } from '../../core/memory.js';
import { BYTES_PER_PIXEL } from '../../core/pixels.js';
import { areaOf } from '../../core/region.js';
import { type DeviceBuffer, DeviceImage } from '../../graph/gpu-pass.js';
import type { ImageType } from '../../graph/types.js';
import { HostPool } from '../../plan/host-pool.js';
import { HostValues } from '../../plan/host-values.js';
import { deathsAfter } from '../../plan/lifetimes.js';
import type { Plan, Value } from '../../plan/plan.js';
import type { Profile } from '../../plan/profile.js';
import { piecesOf, type Stage, stagesOf } from '../../plan/stages.js';
import type { FrameQueue } from '../commands/frame-queue.js';
import { type RecordedTile, type TileLimits, tilesOfStage } from './tiles.js';

/**
 * Runs a plan that does not fit the device. As on the CPU, its values lie on the host, and each tile goes through a
 * whole stage. Tiles are frames, so one uploads while the one before is read back.
 */
export class TiledRun {
  readonly values: HostValues;
  readonly #queue: FrameQueue;
  readonly #profile: Profile;
  readonly #stages: readonly Stage[];
  readonly #deaths: readonly Value[][];
  readonly #pool = new HostPool();

  /** `inputs` has the bytes of each of the plan's inputs. */
  constructor(queue: FrameQueue, plan: Plan, inputs: readonly Uint8Array[], profile: Profile) {
    this.values = new HostValues(plan, inputs, this.#pool);
    this.#queue = queue;
    this.#profile = profile;
    this.#stages = stagesOf(plan);
    this.#deaths = deathsAfter(plan, this.#stages);
  }

  async run(limits: TileLimits, signal: AbortSignal | undefined): Promise<void> {
    for (const [i, stage] of this.#stages.entries()) {
      await this.#runStage(stage, limits, signal);
      this.values.release(this.#deaths[i]);
    }
    this.values.finish();
  }

  async #runStage(stage: Stage, limits: TileLimits, signal: AbortSignal | undefined): Promise<void> {
    const { kernel, outputs } = stage[stage.length - 1];
    const total = kernel.kind === 'fold' ? this.values.of(outputs[0]).fill(0) : undefined;
    // Each tile is taken in after the one before, so that a fold's floats are the same on every run.
    let takenIn = Promise.resolve();
    try {
      for (const tile of tilesOfStage(stage, limits)) {
        throwIfAborted(signal);
        const downloads = Array.from(tile.outputs, ([from, value]) => ({
          from,
          value,
          into: total ? new Uint8Array(total.length) : this.#partOf(value, from),
        }));
        const { finished } = await this.#start(tile, downloads);
        takenIn = allFinished([takenIn, finished]).then(() => {
          if (kernel.kind === 'fold') kernel.merge(total as Uint8Array, downloads[0].into);
          else for (const { from, value, into } of downloads) this.#exchange(value, from, into, 'scatter');
        });
        takenIn.catch(ignore);
      }
    } finally {
      await takenIn;
    }
  }

  async #start(
    { inputs, passes }: RecordedTile,
    downloads: readonly { from: DeviceBuffer; into: Uint8Array }[],
  ): Promise<{ finished: Promise<void> }> {
    const uploads = new Map<DeviceBuffer, Uint8Array>();
    for (const [layout, value] of inputs) {
      const part = this.#partOf(value, layout);
      this.#exchange(value, layout, part, 'gather');
      uploads.set(layout, part);
    }
    return this.#queue.start({ resident: new Map(), uploads, passes, downloads }, this.#profile);
  }

  /** Host memory for a tile's part of a value: the value's own where the part is one run of it. */
  #partOf(value: Value, layout: DeviceBuffer): Uint8Array {
    const whole = this.values.of(value);
    if (!(layout instanceof DeviceImage)) return whole;
    const byteLength = areaOf(layout.region) * BYTES_PER_PIXEL[layout.format];
    const [first, ...others] = piecesOf(whole, value.type as ImageType, layout.region);
    return others.length === 0 && first.bytes.length === byteLength ? first.bytes : allocateBytes(byteLength);
  }

  /** Copies between a value and a part of it, unless they are the same memory. */
  #exchange(value: Value, layout: DeviceBuffer, part: Uint8Array, direction: 'gather' | 'scatter'): void {
    const whole = this.values.of(value);
    if (part.buffer === whole.buffer) return;
    const { region, format } = layout as DeviceImage;
    const pixelBytes = BYTES_PER_PIXEL[format];
    for (const piece of piecesOf(whole, value.type as ImageType, region)) {
      const { x, y, width, height } = piece.region;
      const start = ((y - region.y) * region.width + x - region.x) * pixelBytes;
      const rows: Rows = { bytes: part.subarray(start), pitch: region.width * pixelBytes };
      const [from, to] = direction === 'gather' ? [piece, rows] : [rows, piece];
      copyRows(from, to, width * pixelBytes, height);
    }
  }
}
