import { throwIfAborted } from '../core/abort.js';
import { asKilnError } from '../core/errors.js';
import { areaOf, type Region, tilesOf, wholeOf } from '../core/region.js';
import { Turns } from '../core/turns.js';
import type { Backend, PlanMaker } from '../graph/backend.js';
import { HostPool } from '../graph/host-pool.js';
import { HostValues } from '../graph/host-values.js';
import type { WholeKernel } from '../graph/kernel.js';
import type { CachedNode } from '../graph/nodes.js';
import type { Pass } from '../graph/plan.js';
import { markPhase, type Profile, startProfile } from '../graph/profile.js';
import { type PassReport, reportPass } from '../graph/report.js';
import { extentOf, type Stage, stagesOf } from '../graph/stages.js';
import { HeldValues } from './held-values.js';
import { type CpuPlatform, Scheduler, SMALL_WORK } from './scheduler.js';
import { TaskBuilder } from './task-builder.js';
import { chooseTileSize, measureTile } from './tile-size.js';
import { TileTask } from './tile-task.js';
import { WorkerDeath } from './worker-pool.js';

/** Runs plans in WebAssembly SIMD. Requests take turns, since each one can keep every thread busy. */
export class CpuBackend implements Backend {
  readonly kind = 'cpu';
  readonly description: string;
  readonly #scheduler: Scheduler;
  readonly #turns = new Turns();
  readonly #pool = new HostPool();
  #cache = new HeldValues(this.#pool);

  readonly #isHeld = (node: CachedNode): boolean => this.#cache.get(node) !== undefined;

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

  async execute(makePlan: PlanMaker, signal?: AbortSignal): Promise<Profile> {
    try {
      return await this.#turns.take(() =>
        this.#run(makePlan, signal).catch((error: unknown) => {
          // The pool starts a new worker. The dead one's task may be half done, so the request starts over.
          if (error instanceof WorkerDeath) return this.#run(makePlan, signal);
          throw error;
        }),
      );
    } catch (error) {
      throw asKilnError(error, 'cpu-failed', 'the CPU backend failed');
    }
  }

  explain(makePlan: PlanMaker): PassReport[] {
    return stagesOf(makePlan(this.#isHeld)).flatMap((stage) =>
      stage.map((pass, i) => {
        if (pass.kernel.kind === 'whole') return reportPass(pass);
        const tiles = this.#tilesOf(stage);
        const together = i > 0 ? ', each straight from the pass before' : '';
        const tiling = `in ${tiles.length} × ${tiles[0].width}×${tiles[0].height} pixels${together}`;
        return { ...reportPass(pass), tiling };
      }),
    );
  }

  expect(work: number): void {
    this.#scheduler.expect(work);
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
      this.#cache = new HeldValues(this.#pool);
    });
  }

  async #run(makePlan: PlanMaker, signal: AbortSignal | undefined): Promise<Profile> {
    throwIfAborted(signal);
    const profile = startProfile('cpu');
    const plan = makePlan(this.#isHeld);
    const inputs = plan.inputs.map(({ source, held }) => source?.bytes ?? this.#cache.get(held as CachedNode));
    const values = new HostValues(plan, inputs as Uint8Array[], this.#pool);
    const stages = stagesOf(plan);
    markPhase(profile, 'encode');

    for (const [i, stage] of stages.entries()) {
      const startMs = profile.waitMs;
      const [pass] = stage;
      await (pass.kernel.kind === 'whole'
        ? this.#runWhole(pass, pass.kernel, values, signal)
        : this.#runTiles(stage, values, signal));
      values.releaseAfter(stages.slice(i + 1));
      markPhase(profile, 'wait');
      const name = stage.map(({ kernel }) => kernel.name).join(' → ');
      profile.passes.push({ name, startMs, ms: profile.waitMs - startMs });
    }

    values.finish();
    this.#cache.add(plan, values);
    markPhase(profile, 'wait');
    return profile;
  }

  #tilesOf(stage: Stage): Region[] {
    const { x, y, ...size } = smallChangeOf(stage) ?? wholeOf(extentOf(stage));
    const tiles = tilesOf(size, workOf(stage) <= SMALL_WORK ? size : chooseTileSize(stage, this.#scheduler.threads));
    return tiles.map((tile) => ({ ...tile, x: x + tile.x, y: y + tile.y }));
  }

  async #runTiles(stage: Stage, values: HostValues, signal: AbortSignal | undefined): Promise<void> {
    const tiles = this.#tilesOf(stage);
    const { kernel, inputs, outputs } = stage[stage.length - 1];
    if (smallChangeOf(stage)) values.of(outputs[0]).set(values.of(inputs[0]));
    const parts = kernel.kind === 'fold' ? tiles.map(() => new Uint8Array(kernel.outputs[0].byteLength)) : [];
    await this.#scheduler.run(tiles.length, workOf(stage), signal, (i) =>
      new TileTask(stage, tiles[i], values, parts[i]).build(),
    );
    if (kernel.kind !== 'fold') return;
    // Merging in the tiles' order, and not as they finish, gives the same floats on every run.
    const total = values.of(outputs[0]).fill(0);
    for (const part of parts) kernel.merge(total, part);
  }

  async #runWhole(pass: Pass, kernel: WholeKernel, values: HostValues, signal: AbortSignal | undefined): Promise<void> {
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
        this.#scheduler.run(count, work, signal, (index) => {
          const task = new TaskBuilder();
          build(task, index);
          return task.build();
        }),
    });
    for (const bytes of temporaries) this.#pool.give(bytes);
  }
}

function workOf(stage: Stage): number {
  return measureTile(stage, smallChangeOf(stage) ?? wholeOf(extentOf(stage))).work;
}

/** Where a lone pass changes little of its input, one copy does the rest sooner than tiles would. */
function smallChangeOf(stage: Stage): Region | undefined {
  const { kernel } = stage[0];
  const changes = stage.length === 1 && kernel.kind === 'tile' ? kernel.changes : undefined;
  return changes && areaOf(changes) > 0 && areaOf(changes) < 0.6 * areaOf(extentOf(stage)) ? changes : undefined;
}
