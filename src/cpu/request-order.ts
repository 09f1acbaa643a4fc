// Says when each request may run on the CPU. Any one can keep every thread busy, so those of about the same size take
// turns, which bounds their memory. A much smaller one has a lane of its own, and runs beside a large one, unless one of
// the two changes something that the other uses: a kept result, or an array of the caller's.
import { unlessAborted } from '../core/async/abort.js';
import { WaitGroup } from '../core/async/promises.js';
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
/** No version of the cache. */
const STALE = -1;

/** Gets a plan for the cache as it then is, and the values that the plan takes from it. */
type Run<T> = (plan: Plan, held: ReadonlyMap<CachedNode, Uint8Array>) => Promise<T>;

type Resource = CachedNode | ArrayBufferLike;

/** The requests and releases that have come and not ended, by what they use. */
class Users {
  readonly #groups = new WeakMap<Resource, WaitGroup>();

  add(resources: readonly Resource[], work: Promise<unknown>): void {
    for (const resource of resources) {
      const group = this.#groups.get(resource) ?? new WaitGroup();
      this.#groups.set(resource, group);
      group.add(work);
    }
  }

  has(resource: Resource): boolean {
    return Boolean(this.#groups.get(resource)?.size);
  }

  endsOf(resources: readonly Resource[]): Promise<void>[] {
    return resources.filter((it) => this.has(it)).map((it) => (this.#groups.get(it) as WaitGroup).allEnded());
  }
}

export class RequestOrder {
  readonly #cache: HeldValues;
  readonly #lanes: Semaphore[] = [];
  readonly #underWay = new WaitGroup();
  readonly #readers = new Users();
  readonly #writers = new Users();
  readonly #releases = new Users();

  constructor(cache: HeldValues) {
    this.#cache = cache;
  }

  async admit<T>(makePlan: PlanMaker, signal: AbortSignal | undefined, run: Run<T>): Promise<T> {
    const cache = this.#cache;
    // What a request has found, it keeps. So a later plan never reaches back to a node that the first did not ask for.
    const held = new Map<CachedNode, Uint8Array>();
    const isHeld = (node: CachedNode): boolean => {
      const bytes = held.get(node) ?? cache.retain(node);
      if (bytes) held.set(node, bytes);
      return bytes !== undefined;
    };
    try {
      const reads: Resource[] = [];
      let { version } = cache;
      let plan = makePlan((node) => {
        reads.push(node);
        if (!this.#releases.has(node)) return isHeld(node);
        // The plan is made again after the release. Until then it stops at a pinned node, whose own sources may be gone.
        version = STALE;
        return node.pinned;
      });
      const currentPlan = (): Plan => {
        if (version !== cache.version) [plan, version] = [makePlan(isHeld), cache.version];
        return plan;
      };
      const inLane = (): Promise<T> => this.#laneFor(currentPlan()).run(() => run(currentPlan(), held), { signal });

      for (const { source } of plan.inputs) if (source) reads.push(source.bytes.buffer);
      const results = plan.reads.map(({ into }) => into.buffer);
      const earlier = [
        ...this.#releases.endsOf(reads),
        ...this.#writers.endsOf([...reads, ...results]),
        ...this.#readers.endsOf(results),
      ];
      const result = earlier.length > 0 ? unlessAborted(Promise.all(earlier), signal).then(inLane) : inLane();
      this.#underWay.add(result);
      this.#readers.add(reads, result);
      this.#writers.add([...results, ...valuesOf(plan).flatMap(({ cacheAs }) => cacheAs)], result);
      return await result;
    } finally {
      for (const bytes of held.values()) cache.letGo(bytes);
    }
  }

  /** Drops a node once the requests so far that use it have ended. */
  release(node: CachedNode, released: () => void): void {
    const dropped = Promise.all([...this.#readers.endsOf([node]), ...this.#writers.endsOf([node])]).then(() => {
      this.#cache.delete(node);
      released();
    });
    this.#releases.add([node], dropped);
  }

  allEnded(): Promise<void> {
    return this.#underWay.allEnded();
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
