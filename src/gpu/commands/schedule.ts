// All that is worked out for a recording and depends only on its shape: its slots, its pipelines, the place of each
// uniform and table in the ring, and its bind groups. A request shaped like an earlier one finds them here.
import { allFinished } from '../../core/async/promises.js';
import { LruCache } from '../../core/lru-cache.js';
import { Table } from '../../graph/gpu-pass.js';
import { UNIFORMS } from '../../wgsl/shader.js';
import type { Pipeline, PipelineCache } from '../device/pipeline-cache.js';
import { dispatchesOf, type Recording } from './recording.js';
import type { Shape } from './shape.js';
import { assignSlots, type Footprint } from './slots.js';

/** Each frame has a ring of its own, and its buffers vary with what is cached. */
const MOST_BUFFER_SETS = 16;

export interface ScheduledDispatch {
  readonly pipeline: Pipeline;
  /** For each of the pipeline's bindings that lies in the ring, where. */
  readonly slices: readonly ({ readonly offset: number; readonly size: number } | undefined)[];
}

/** What a schedule gains once its shaders are compiled. */
export interface Compiled {
  readonly dispatches: readonly ScheduledDispatch[];
  readonly ringBytes: number;
}

export class Schedule implements Footprint {
  readonly bytes: number;
  readonly largestBytes: number;
  readonly slotSizes: readonly number[];
  /** By a buffer's number in the shape. */
  readonly slotOf: readonly number[];
  /** One for each dispatch, by the real buffers that are bound. */
  readonly bindGroups = new LruCache<string, GPUBindGroup[]>(MOST_BUFFER_SETS);
  #compiled: Compiled | undefined;

  constructor(recording: Recording, { numbers }: Shape, sizeFor: (byteLength: number) => number) {
    const { bytes, largestBytes, sizes, slotOf } = assignSlots(recording, sizeFor);
    this.bytes = bytes;
    this.largestBytes = largestBytes;
    this.slotSizes = sizes;
    this.slotOf = Array.from(numbers.keys(), (buffer) => slotOf.get(buffer) as number);
  }

  /** `strideOf` says how much of the ring a slice takes. */
  async compile(recording: Recording, cache: PipelineCache, strideOf: (size: number) => number): Promise<Compiled> {
    if (this.#compiled) return this.#compiled;
    const recorded = dispatchesOf(recording.passes);
    const pipelines = await allFinished(recorded.map(({ shader }) => cache.get(shader)));
    let ringBytes = 0;
    const dispatches = recorded.map(({ shader, resources }, i) => {
      const pipeline = pipelines[i];
      const slices = pipeline.bindings.map(({ name }) => {
        const resource = resources[name];
        if (resource && !(resource instanceof Table)) return undefined;
        const size = resource?.data.byteLength ?? (name === UNIFORMS ? pipeline.uniforms?.size : undefined);
        if (size === undefined) throw new Error(`nothing is bound to ${name} in ${shader.label}`);
        ringBytes += strideOf(size);
        return { offset: ringBytes - strideOf(size), size };
      });
      return { pipeline, slices };
    });
    this.#compiled = { dispatches, ringBytes };
    return this.#compiled;
  }
}
