import { createEngine } from 'kiln-gpu';
import { deviceCopy, openDevice } from './device.mjs';
import { makeFrame, sidesOf } from './frames.mjs';
import { startHeater } from './heater.mjs';
import { bufferKeeperOf, record } from './replay.mjs';
import { measure, measureRepeats, wallTime } from './timing.mjs';

/** An engine, and what it takes to time that engine's kernels beside a plain copy. */
export class Rig {
  static async open(options) {
    const device = options.backend === 'gpu' ? await openDevice() : undefined;
    const heater = await startHeater(device);
    const keepingBuffers = device && bufferKeeperOf(device);
    const kiln = await createEngine({ backend: options.backend, device, profile: true, memoryBudget: 2 ** 33 });
    return Object.assign(new Rig(), { options, device, heater, kiln, keepingBuffers });
  }

  /** What a row's `prepare` takes, with the time of a copy of that frame. */
  async stage(size, frame) {
    const { kiln, device } = this;
    const pixels = makeFrame(frame, ...sidesOf(size));
    const image = kiln.fromPixels(pixels, { copy: false });
    return { kiln, device, size, frame, pixels, image, copyMs: (await this.#timeCopy(pixels.data)).ms };
  }

  /** Gives the row's `entry` in the results, its checked `result`, and its `inputs`. */
  async time(row, stage) {
    const { size, frame, copyMs } = stage;
    const entry = { group: row.group, name: row.name, ...(!row.once && { frame }), size, copyMs };
    let trial;
    try {
      trial = await row.prepare(stage);
      Object.assign(entry, await this.#timeTrial(trial, row));
      return { entry, inputs: trial.inputs, result: this.options.unchecked ? undefined : await trial.check() };
    } catch (error) {
      return { entry: { ...entry, failure: error.message } };
    } finally {
      await trial?.dispose?.();
    }
  }

  async close() {
    await this.kiln.dispose();
    this.device?.destroy();
  }

  async #timeTrial({ run }, { byClock }) {
    const { device, heater, options } = this;
    if (!device || byClock) return measure(run, options.runs, heater);
    // The first request uploads and compiles.
    await run();
    await heater.warmUp();
    let aloneMs;
    const timeRepeats = await record(device, async () => {
      aloneMs = await run();
    });
    return { ...(await this.keepingBuffers(() => measureRepeats(timeRepeats, options.runs))), aloneMs };
  }

  async #timeCopy(bytes) {
    if (!this.device) return timeHostCopy(bytes, this.options.runs);
    const copy = deviceCopy(this.device, bytes.length);
    const timing = await measureRepeats(copy.run, this.options.runs, this.heater);
    copy.dispose();
    return timing;
  }
}

export function timeHostCopy(bytes, runs) {
  const spare = bytes.slice();
  return measure(() => wallTime(() => spare.set(bytes)), runs);
}

/** The pairs of a size and a kind of frame to run on: the part's `usual` ones, unless the options name others. */
export function framesFor({ sizes, frames }, usual) {
  if (!sizes && !frames) return usual;
  const [size, frame] = usual[0];
  return (sizes ?? [size]).flatMap((each) => (frames ?? [frame]).map((kind) => [each, kind]));
}
