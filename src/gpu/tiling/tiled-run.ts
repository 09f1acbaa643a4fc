import { throwIfAborted } from '../../core/async/abort.js';
import { allFinished, ignore } from '../../core/async/promises.js';
import { pixelBytes } from '../../core/layout.js';
import { allocateBytes, copyRows, type Rows } from '../../core/memory.js';
import { areaOf } from '../../core/region.js';
import { type DeviceBuffer, DeviceImage } from '../../graph/gpu-pass.js';
import { hostBytes, type ImageType } from '../../graph/types.js';
import { HostPool } from '../../plan/host-pool.js';
import { HostValues } from '../../plan/host-values.js';
import { deathsAfter } from '../../plan/lifetimes.js';
import type { Plan, Value } from '../../plan/plan.js';
import type { Profile } from '../../plan/profile.js';
import { piecesOf, type Stage, stagesOf } from '../../plan/stages.js';
import type { FrameQueue } from '../commands/frame-queue.js';
import { bufferOfValue } from '../commands/recording.js';
import { Lease } from '../memory/buffer-pool.js';
import type { Download } from '../memory/downloads.js';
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

  #start({ inputs, recording }: RecordedTile, downloads: readonly Download[]): Promise<{ finished: Promise<void> }> {
    const parts = Array.from(inputs, ([buffer, value]) => {
      const part = this.#partOf(value, buffer);
      this.#exchange(value, buffer, part, 'gather');
      return part;
    });
    return this.#queue.start({ ...this.#queue.schedule(recording), inputs: parts, downloads }, this.#profile);
  }

  /** Host memory for a tile's part of a value: the value's own where the part is one run of it. */
  #partOf(value: Value, buffer: DeviceBuffer): Uint8Array {
    const whole = this.values.of(value);
    if (!(buffer instanceof DeviceImage)) return whole;
    const byteLength = areaOf(buffer.region) * pixelBytes(value.type as ImageType);
    const [{ host }, ...others] = piecesOf(whole, value.type as ImageType, buffer.region);
    return others.length === 0 && host.bytes.length === byteLength ? host.bytes : allocateBytes(byteLength);
  }

  /** Copies between a value and a part of it, unless they are the same memory. */
  #exchange(value: Value, buffer: DeviceBuffer, part: Uint8Array, direction: 'gather' | 'scatter'): void {
    const whole = this.values.of(value);
    if (part.buffer === whole.buffer) return;
    const { region } = buffer as DeviceImage;
    const bytesPerPixel = pixelBytes(value.type as ImageType);
    for (const piece of piecesOf(whole, value.type as ImageType, region)) {
      const { x, y, width, height } = piece.region;
      const start = ((y - region.y) * region.width + x - region.x) * bytesPerPixel;
      const rows: Rows = { bytes: part.subarray(start), pitch: region.width * bytesPerPixel };
      const [from, to] = direction === 'gather' ? [piece.host, rows] : [rows, piece.host];
      copyRows(from, to, width * bytesPerPixel, height);
    }
  }
}

/** The bytes of values, of which those that are held on the device are read back. */
export async function bringToHost(
  queue: FrameQueue,
  values: readonly Value[],
  find: (value: Value) => Lease | Uint8Array,
  profile: Profile,
): Promise<Uint8Array[]> {
  const inputs: Lease[] = [];
  const downloads: Download[] = [];
  const onHost = values.map((value) => {
    const data = find(value);
    if (!(data instanceof Lease)) return data;
    const download = { from: bufferOfValue(value), into: allocateBytes(hostBytes(value.type)) };
    inputs.push(data.retain());
    downloads.push(download);
    return download.into;
  });
  const buffers = downloads.map(({ from }) => from);
  const scheduled = queue.schedule({ inputs: buffers, passes: [], results: buffers, deaths: () => [] });
  await (await queue.start({ ...scheduled, inputs, downloads }, profile)).finished;
  return onHost;
}
