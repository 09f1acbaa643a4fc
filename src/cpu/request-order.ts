// Says when each request may run on the CPU. Any one can keep every thread busy, so those of about the same size take
// turns, which bounds their memory. A much smaller one has a lane of its own, and runs beside a large one.
import { unlessAborted } from '../core/async/abort.js';
import { ignore, WaitGroup } from '../core/async/promises.js';
import { Semaphore } from '../core/async/semaphore.js';
import { areaOf, wholeOf } from '../core/region.js';
import type { CachedNode } from '../graph/nodes.js';
import type { PlanMaker } from '../plan/backend.js';
import { type Pass, type Plan, type Value, valuesOf, workOfPass } from '../plan/plan.js';
import { extentOf } from '../plan/stages.js';
import type { HeldValues } from './held-values.js';
import { measureTile } from './tiling/tile-size.js';
import { SHORT_WORK } from './workers/scheduler.js';

/** Each lane takes requests of up to this many times the work of the lane before. */
const LANE_RATIO = 8;

export class RequestOrder {
  readonly #cache: HeldValues;
  readonly #lanes: Semaphore[] = [];
  readonly #underWay = new WaitGroup();
  /** The last request or release that changes a node's place in the cache. Whatever comes later and needs it waits. */
  readonly #changes = new WeakMap<CachedNode, Promise<unknown>>();

  constructor(cache: HeldValues) {
    this.#cache = cache;
  }

  /** `run` gets a plan for the cache as it then is. */
  async admit<T>(makePlan: PlanMaker, signal: AbortSignal | undefined, run: (plan: Plan) => Promise<T>): Promise<T> {
    const cache = this.#cache;
    const earlier: Promise<unknown>[] = [];
    let { version } = cache;
    let plan = makePlan((node) => {
      const change = this.#changes.get(node);
      if (change) earlier.push(change);
      return cache.has(node);
    });
    const currentPlan = (): Plan => {
      if (version !== cache.version) [plan, version] = [makePlan(cache.has), cache.version];
      return plan;
    };
    const inLane = (): Promise<T> => this.#laneFor(currentPlan()).run(() => run(currentPlan()), { signal });
    const before = Promise.all(earlier);
    const result = earlier.length > 0 ? unlessAborted(before, signal).then(inLane) : inLane();
    this.#underWay.add(result);
    for (const { cacheAs } of valuesOf(plan)) for (const node of cacheAs) this.#note(node, [before, result]);
    return result;
  }

  /** Drops a node once the requests so far have ended. */
  release(node: CachedNode, released: () => void): void {
    const drop = (): void => {
      this.#cache.delete(node);
      released();
    };
    this.#note(node, [this.allEnded().then(drop)]);
  }

  allEnded(): Promise<void> {
    return this.#underWay.allEnded();
  }

  #note(node: CachedNode, change: readonly Promise<unknown>[]): void {
    this.#changes.set(node, Promise.allSettled(change).then(ignore));
  }

  #laneFor({ passes }: Plan): Semaphore {
    const work = passes.reduce((total, pass) => total + workOf(pass), 0);
    const lane = Math.max(0, Math.ceil(Math.log(work / SHORT_WORK) / Math.log(LANE_RATIO)));
    this.#lanes[lane] ??= new Semaphore();
    return this.#lanes[lane];
  }
}

/** A wide filter's margins count, where they are known before any table is worked out. */
function workOf(pass: Pass): number {
  if (pass.kernel.kind === 'tile' && !pass.kernel.tables) return measureTile([pass], wholeOf(extentOf([pass]))).work;
  const sizeOf = ({ type }: Value): number => (type.kind === 'image' ? areaOf(type) : type.byteLength / 4);
  return workOfPass(pass, pass.inputs, pass.outputs, sizeOf);
}
