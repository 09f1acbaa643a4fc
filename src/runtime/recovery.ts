// Sources live on the host and nodes are immutable, so a request that a GPU fails can be planned again elsewhere.
import { ignore, WaitGroup } from '../core/async/promises.js';
import { hasCode, KilnError, reasonOf } from '../core/errors.js';
import type { CachedNode } from '../graph/nodes.js';
import { describeType } from '../graph/types.js';
import { type Backend, CompileFailure, type ExecuteOptions, type PlanMaker } from '../plan/backend.js';
import { valuesOf } from '../plan/plan.js';
import type { Profile } from '../plan/profile.js';
import type { PlanReport } from '../plan/report.js';

/** Where work can go when a GPU fails it. */
export interface Alternatives {
  /** Gives nothing where no new device can be had. */
  newGpu(): Promise<Backend | undefined>;
  /** Absent where the caller asked for the GPU by name. */
  readonly newCpu?: () => Promise<Backend>;
  warn(message: string): void;
}

/** A request that loses this many devices is taken to be the cause. */
const MOST_LOSSES = 3;

/** A GPU backend that outlives its device. Sources and kept results are rebuilt from the graph. */
export class RecoveringBackend implements Backend {
  readonly #alternatives: Alternatives;
  /** The backend on which each pinned value was last computed. */
  readonly #homes = new WeakMap<CachedNode, Backend>();
  readonly #underWay = new WaitGroup();
  #current: Backend;
  #replacement: Promise<void> | undefined;
  /** For the requests that the GPU has no room for, or whose shaders its driver refuses. */
  #standby: Promise<Backend> | undefined;

  constructor(first: Backend, alternatives: Alternatives) {
    this.#current = first;
    this.#alternatives = alternatives;
  }

  get kind(): 'gpu' | 'cpu' {
    return this.#current.kind;
  }

  get description(): string {
    return this.#current.description;
  }

  get device(): GPUDevice | undefined {
    return this.#current.device;
  }

  get validate(): Backend['validate'] {
    return this.#current.validate?.bind(this.#current);
  }

  get compile(): Backend['compile'] {
    return this.#current.compile?.bind(this.#current);
  }

  get stageAhead(): Backend['stageAhead'] {
    return this.#current.stageAhead?.bind(this.#current);
  }

  execute(makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    const result = this.#persist(makePlan, options);
    this.#underWay.add(result);
    return result;
  }

  explain(makePlan: PlanMaker): PlanReport {
    return this.#current.explain(makePlan);
  }

  release(node: CachedNode, released: () => void): void {
    this.#current.release(node, released);
    void this.#standby?.then((backend) => backend.release(node, ignore), ignore);
  }

  async dispose(): Promise<void> {
    await this.#underWay.allEnded();
    await this.#current.dispose();
    await this.#standby?.then((backend) => backend.dispose(), ignore);
  }

  async #persist(makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    for (let losses = 1; ; losses++) {
      const backend = this.#current;
      try {
        return await backend.execute(this.#watchPins(makePlan, backend), options);
      } catch (error) {
        if (error instanceof PinLost) return this.#atHome(error, makePlan, options);
        if (backend.kind === 'cpu') throw error;
        if (hasCode(error, 'out-of-memory', 'too-large') || error instanceof CompileFailure)
          return this.#onStandby(error, makePlan, options);
        if (!hasCode(error, 'device-lost')) throw error;
        if (backend === this.#current) this.#replacement ??= this.#replace(error, losses < MOST_LOSSES);
        await this.#replacement;
      }
    }
  }

  async #replace(loss: unknown, triesGpu: boolean): Promise<void> {
    const { newGpu, newCpu, warn } = this.#alternatives;
    try {
      const next = (triesGpu ? await newGpu().catch(ignore) : undefined) ?? (await newCpu?.());
      if (!next) throw loss;
      void this.#current.dispose().catch(ignore);
      this.#current = next;
      warn(`${reasonOf(loss).replace(/\.$/, '')}; going on with ${next.kind === 'gpu' ? 'a new device' : 'the CPU'}`);
    } finally {
      this.#replacement = undefined;
    }
  }

  async #onStandby(error: unknown, makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    const { newCpu, warn } = this.#alternatives;
    if (!newCpu) throw error;
    this.#standby ??= newCpu();
    const standby = await this.#standby;
    // Where the CPU cannot do it either, the first reason is the one that helps.
    const profile = await standby.execute(this.#watchPins(makePlan, standby), options).catch((second: unknown) => {
      throw hasCode(second, 'aborted') ? second : error;
    });
    warn(`a request ran on the CPU: ${reasonOf(error).split(';')[0]}`);
    return profile;
  }

  /** A pinned value that was computed on the standby is not lost, so a loop that has gone there stays there. */
  async #atHome(loss: PinLost, makePlan: PlanMaker, options: ExecuteOptions): Promise<Profile> {
    const home = this.#homes.get(loss.node);
    if (home?.kind !== 'cpu') throw loss;
    return home.execute(this.#watchPins(makePlan, home), options);
  }

  /** Names a pinned value that went with its device, where what it was made from is gone too. */
  #watchPins(makePlan: PlanMaker, backend: Backend): PlanMaker {
    return (isHeld) => {
      let lost: CachedNode | undefined;
      try {
        const plan = makePlan((node) => {
          const held = isHeld(node);
          if (!held && (this.#homes.get(node) ?? backend) !== backend) lost ??= node;
          return held;
        });
        for (const value of valuesOf(plan))
          for (const node of value.cacheAs) if (node.pinned) this.#homes.set(node, backend);
        return plan;
      } catch (error) {
        throw lost && hasCode(error, 'disposed') ? new PinLost(lost) : error;
      }
    };
  }
}

class PinLost extends KilnError {
  readonly node: CachedNode;

  constructor(node: CachedNode) {
    const cause = 'it, or a kept result that it was made from, has been disposed of';
    super(
      'device-lost',
      `a kept result (${describeType(node.type)}) was lost with the GPU, and cannot be rebuilt: ${cause}`,
    );
    this.node = node;
  }
}
