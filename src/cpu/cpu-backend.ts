import { asKilnError } from '../core/errors.js';
import { tilesOf, wholeOf } from '../core/region.js';
import { Turns } from '../core/turns.js';
import type { Backend, PlanMaker } from '../graph/backend.js';
import { HostValues } from '../graph/host-values.js';
import type { WholeKernel } from '../graph/kernel.js';
import type { CachedNode } from '../graph/nodes.js';
import { type Pass, valuesOf } from '../graph/plan.js';
import { markPhase, type Profile, startProfile } from '../graph/profile.js';
import { extentOf, type Stage, stagesOf } from '../graph/stages.js';
import { ValueCache } from '../graph/value-cache.js';
import { HostPool } from './host-pool.js';
import { type CpuPlatform, Scheduler, SMALL_WORK } from './scheduler.js';
import { TaskBuilder } from './task-builder.js';
import { chooseTileSize, measureTile } from './tile-size.js';
import { TileTask } from './tile-task.js';

/** Runs plans in WebAssembly SIMD. Requests take turns, since each one can keep every thread busy. */
export class CpuBackend implements Backend {
  readonly kind = 'cpu';
  readonly description: string;
  readonly #scheduler: Scheduler;
  readonly #turns = new Turns();
  readonly #pool = new HostPool();
  // A cached value may be a source's memory or another node's, so it is left to the collector and not to the pool.
  #cache = new ValueCache<Uint8Array>(() => {});

  static async create(platform: CpuPlatform, threads: number = platform.cores): Promise<CpuBackend> {
    try {
      return new CpuBackend(await Scheduler.create(platform, threads));
    } catch (error) {
      throw asKilnError(error, 'cpu-failed', 'the CPU backend needs WebAssembly with SIMD');
    }
  }

  private constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler;
    this.description = `WebAssembly SIMD on ${scheduler.threads} thread${scheduler.threads === 1 ? '' : 's'}`;
  }

  async execute(makePlan: PlanMaker): Promise<Profile> {
    try {
      return await this.#turns.take(() => this.#run(makePlan));
    } catch (error) {
      throw asKilnError(error, 'cpu-failed', 'the CPU backend failed');
    }
  }

  release(node: CachedNode, released: () => void): void {
    void this.#turns.take(() => {
      this.#cache.delete(node);
      released();
    });
  }

  dispose(): Promise<void> {
    return this.#turns.take(() => {
      this.#scheduler.dispose();
      this.#pool.clear();
      this.#cache = new ValueCache(() => {});
    });
  }

  async #run(makePlan: PlanMaker): Promise<Profile> {
    const profile = startProfile('cpu');
    const plan = makePlan((node) => this.#cache.get(node) !== undefined);
    const inputs = plan.inputs.map(({ source, held }) => source?.bytes ?? this.#cache.get(held as CachedNode));
    const values = new HostValues(plan, inputs as Uint8Array[], this.#pool);
    const stages = stagesOf(plan);
    markPhase(profile, 'encodeMs');

    for (const [i, stage] of stages.entries()) {
      const startMs = profile.waitMs;
      const [pass] = stage;
      await (pass.kernel.kind === 'whole' ? this.#runWhole(pass, pass.kernel, values) : this.#runTiles(stage, values));
      values.releaseAfter(stages.slice(i + 1));
      markPhase(profile, 'waitMs');
      const name = stage.map(({ kernel }) => kernel.name).join(' → ');
      profile.passes.push({ name, startMs, ms: profile.waitMs - startMs });
    }

    for (const value of valuesOf(plan)) for (const node of value.cacheAs) this.#cache.set(node, values.of(value));
    values.finish();
    markPhase(profile, 'waitMs');
    return profile;
  }

  async #runTiles(stage: Stage, values: HostValues): Promise<void> {
    const extent = extentOf(stage);
    const { work } = measureTile(stage, wholeOf(extent));
    const tiles =
      work <= SMALL_WORK ? [wholeOf(extent)] : tilesOf(extent, chooseTileSize(stage, this.#scheduler.threads));
    const { kernel, outputs } = stage[stage.length - 1];
    const parts = kernel.kind === 'fold' ? tiles.map(() => new Uint8Array(kernel.outputs[0].byteLength)) : [];
    await this.#scheduler.run(tiles.length, work, (i) => new TileTask(stage, tiles[i], values, parts[i]).build());
    if (kernel.kind !== 'fold') return;
    // Merging in the tiles' order, and not as they finish, gives the same floats on every run.
    const total = values.of(outputs[0]).fill(0);
    for (const part of parts) kernel.merge(total, part);
  }

  async #runWhole(pass: Pass, kernel: WholeKernel, values: HostValues): Promise<void> {
    const temporaries: Uint8Array[] = [];
    await kernel.cpu({
      threads: this.#scheduler.threads,
      outputs: pass.outputs.map((value) => values.of(value)),
      input: (input) => values.of(pass.inputs[kernel.inputs.indexOf(input)]),
      temporary: (byteLength) => {
        temporaries.push(this.#pool.take(byteLength));
        return temporaries[temporaries.length - 1];
      },
      run: (count, work, build) =>
        this.#scheduler.run(count, work, (index) => {
          const task = new TaskBuilder();
          build(task, index);
          return task.build();
        }),
    });
    for (const bytes of temporaries) this.#pool.give(bytes);
  }
}
