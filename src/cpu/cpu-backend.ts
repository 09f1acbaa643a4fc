// The CPU backend cuts a plan into stages, and each stage into tiles. A tile becomes a task, which takes it through all
// of the stage's passes while it is in one core's cache. The scheduler says which thread runs each task.
import { throwIfAborted } from '../core/async/abort.js';
import { asKilnError } from '../core/errors.js';
import type { RowCopy, WholeKernel } from '../graph/kernel.js';
import type { CachedNode } from '../graph/nodes.js';
import { downloadWanted } from '../graph/on-demand.js';
import type { Backend, ExecuteOptions, PlanMaker } from '../plan/backend.js';
import { HostPool } from '../plan/host-pool.js';
import { HostValues } from '../plan/host-values.js';
import { deathsAfter } from '../plan/lifetimes.js';
import { type Pass, type Plan, tabulating } from '../plan/plan.js';
import { markPhase, type Profile, startProfile } from '../plan/profile.js';
import { PlanReport, reportPass } from '../plan/report.js';
import { type Stage, stagesOf } from '../plan/stages.js';
import { HeldValues } from './held-values.js';
import { RequestOrder } from './request-order.js';
import { SourceMemory } from './source-memory.js';
import { TaskBuilder } from './tasks/task-builder.js';
import { TileTask } from './tasks/tile-task.js';
import { copyBand } from './tiling/shortcut.js';
import { type Tiling, tilesIn, tilingOf } from './tiling/tiling.js';
import { type CpuPlatform, Scheduler } from './workers/scheduler.js';
import { WorkerDeath } from './workers/worker-pool.js';

/** How much is copied at a time, between which the event loop may have a turn. */
const BAND_PIXELS = 2 ** 19;

/** Workers outlive the object that started them, so those of an engine that is dropped are ended here. */
const dropped = new FinalizationRegistry<Scheduler>((scheduler) => scheduler.dispose());

/** Runs plans in WebAssembly SIMD. */
export class CpuBackend implements Backend {
  readonly kind = 'cpu';
  readonly description: string;
  readonly #scheduler: Scheduler;
  readonly #pool = new HostPool();
  readonly #cache = new HeldValues(this.#pool);
  readonly #order = new RequestOrder(this.#cache);
  /** One thread has no use for it. */
  #sources: SourceMemory | undefined;

  static async create(platform: CpuPlatform, threads: number = platform.cores): Promise<CpuBackend> {
    try {
      return new CpuBackend(await Scheduler.create(platform, threads));
    } catch (error) {
      throw asKilnError(error, 'cpu-failed', 'the CPU backend needs WebAssembly with SIMD');
    }
  }

  private constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler;
    dropped.register(this, scheduler);
    if (scheduler.threads > 1) this.#sources = new SourceMemory();
    this.description = `WebAssembly SIMD on ${scheduler.threads} thread${scheduler.threads === 1 ? '' : 's'}`;
  }

  async execute(makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    try {
      return await this.#admit(makePlan, options);
    } catch (error) {
      throw asKilnError(error, 'cpu-failed', 'the CPU backend failed');
    }
  }

  explain(makePlan: PlanMaker): PlanReport {
    const plan = makePlan((node) => this.#cache.get(node) !== undefined);
    return this.#report(stagesOf(plan), this.#valuesOf(plan, this.#cache));
  }

  lend(byteLength: number): Uint8Array | undefined {
    return this.#sources?.lend(byteLength);
  }

  expect(work: number): void {
    this.#scheduler.expect(work);
  }

  release(node: CachedNode, released: () => void): void {
    this.#order.release(node, released);
  }

  async dispose(): Promise<void> {
    await this.#order.allEnded();
    this.#scheduler.dispose();
    this.#pool.clear();
    this.#sources = undefined;
    this.#cache.clear();
  }

  #admit(makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    let planningMs = 0;
    const timed: PlanMaker = (isHeld) => {
      const started = performance.now();
      const plan = makePlan(isHeld);
      planningMs = performance.now() - started;
      return plan;
    };
    return this.#order.admit(timed, options.signal, (plan, held) => {
      const run = (): Promise<Profile> => {
        // The profile counts the planning, but not the wait for a turn that came after it.
        const profile = startProfile('cpu');
        profile.startedAt -= planningMs;
        return this.#run(plan, this.#valuesOf(plan, held, this.#sources), profile, options);
      };
      // The pool replaces a dead worker. Its task may be half done, so the request starts over.
      return run().catch((error: unknown) => (error instanceof WorkerDeath ? run() : Promise.reject(error)));
    });
  }

  async #run(plan: Plan, values: HostValues, profile: Profile, { signal, onPlan }: ExecuteOptions): Promise<Profile> {
    throwIfAborted(signal);
    await this.#scheduler.runSteps(tabulating(plan, 'cpu'), signal);
    const downloading = downloadWanted('cpu');
    if (downloading) await downloading;
    for (const { kernel } of plan.passes) if (kernel.prepareCpu) await kernel.prepareCpu();
    const stages = stagesOf(plan);
    const deaths = deathsAfter(plan, stages);
    onPlan?.(this.#report(stages, values));
    markPhase(profile, 'encode');

    for (const [i, stage] of stages.entries()) {
      const stageStartMs = profile.waitMs;
      const [pass] = stage;
      await (pass.kernel.kind === 'whole'
        ? this.#runWhole(pass, pass.kernel, values, signal)
        : this.#runTiles(stage, values, signal));
      values.release(deaths[i]);
      markPhase(profile, 'wait');
      const name = pass.group ?? stage.map(({ kernel }) => kernel.name).join(' → ');
      const earlier = pass.group && pass.group === stages[i - 1]?.[0].group ? profile.passes.pop() : undefined;
      const startMs = earlier?.startMs ?? stageStartMs;
      profile.passes.push({ name, startMs, ms: profile.waitMs - startMs });
    }

    values.finish();
    this.#cache.add(plan, values);
    markPhase(profile, 'wait');
    return profile;
  }

  #report(stages: readonly Stage[], values: HostValues): PlanReport {
    const passes = stages.flatMap((stage) =>
      stage.map((pass, i) => {
        if (pass.kernel.kind === 'whole') return reportPass(pass);
        const { tiles } = this.#tilingOf(stage, values);
        if (tiles.length === 0) return { ...reportPass(pass), tiling: 'by copying rows' };
        const together = i > 0 ? ', each straight from the pass before' : '';
        const tiling = `in ${tiles.length} × ${tiles[0].width}×${tiles[0].height} pixels${together}`;
        return { ...reportPass(pass), tiling };
      }),
    );
    return new PlanReport('cpu', passes);
  }

  #valuesOf(plan: Plan, cache: Pick<HeldValues, 'get'>, sources?: SourceMemory): HostValues {
    const inputs = plan.inputs.map(({ source, held }) =>
      source ? (sources?.bytesOf(source) ?? source.bytes) : cache.get(held as CachedNode),
    );
    return new HostValues(plan, inputs as Uint8Array[], this.#pool);
  }

  #tilingOf(stage: Stage, values: HostValues): Tiling {
    return tilingOf(stage, this.#scheduler.threads, (value) => values.isShared(value));
  }

  #copy(copy: RowCopy, pass: Pass, values: HostValues, signal: AbortSignal | undefined): Promise<void> {
    const { width } = copy.region;
    const bands = tilesIn(copy.region, { width, height: Math.ceil(BAND_PIXELS / width) });
    return this.#scheduler.runHere(bands.length, signal, (i) => copyBand(copy, bands[i], pass, values));
  }

  async #runTiles(stage: Stage, values: HostValues, signal: AbortSignal | undefined): Promise<void> {
    const tiling = this.#tilingOf(stage, values);
    const { copy, tiles } = tiling;
    const { kernel, outputs } = stage[stage.length - 1];
    if (copy) await this.#copy(copy, stage[0], values, signal);
    const parts = kernel.kind === 'fold' ? tiles.map(() => new Uint8Array(kernel.outputs[0].byteLength)) : [];
    await this.#scheduler.run(tiles.length, tiling, signal, (i) =>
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
        this.#scheduler.run(count, { work, threads: this.#scheduler.threads }, signal, (index) => {
          const task = new TaskBuilder();
          build(task, index);
          return task.build();
        }),
    });
    for (const bytes of temporaries) this.#pool.give(bytes);
  }
}
