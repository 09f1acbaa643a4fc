// Says when each request may run on the CPU. Any one can keep every thread busy, so those of about the same size take
// turns, which bounds their memory. A much smaller one has a lane of its own, and runs beside a large one, unless one of
// the two changes something that the other uses: a kept result, or an array of the caller's.
import { unlessAborted } from '../core/async/abort.js';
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

/** A request that has come and not ended. */
interface UnderWay {
  readonly reads: ReadonlySet<Resource>;
  readonly writes: ReadonlySet<Resource>;
  readonly result: Promise<unknown>;
}

export class RequestOrder {
  readonly #cache: HeldValues;
  readonly #lanes: Semaphore[] = [];
  /** A session lets only a dozen through at a time, so each new one is simply compared with all. */
  readonly #underWay = new Set<UnderWay>();
  /** The nodes that wait to be dropped, each with its latest release. */
  readonly #releases = new Map<Resource, Promise<void>>();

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
    let request: UnderWay | undefined;
    try {
      const reads = new Set<Resource>();
      const earlier: Promise<unknown>[] = [];
      let { version } = cache;
      let plan = makePlan((node) => {
        reads.add(node);
        const release = this.#releases.get(node);
        if (!release) return isHeld(node);
        // The plan is made again after the release. Until then it stops at a pinned node, whose own sources may be gone.
        earlier.push(release);
        version = STALE;
        return node.pinned;
      });
      const currentPlan = (): Plan => {
        if (version !== cache.version) [plan, version] = [makePlan(isHeld), cache.version];
        return plan;
      };
      const inLane = (): Promise<T> => this.#laneFor(currentPlan()).run(() => run(currentPlan(), held), { signal });

      for (const { source } of plan.inputs) if (source) reads.add(source.bytes.buffer);
      const writes = new Set<Resource>();
      for (const { into } of plan.reads) writes.add(into.buffer);
      for (const other of this.#underWay) {
        if (meet(reads, other.writes) || meet(writes, other.writes) || meet(writes, other.reads))
          earlier.push(other.result);
      }
      // These are added afterwards, since caching a node need not wait for the requests that have looked for it.
      for (const { cacheAs } of valuesOf(plan)) for (const node of cacheAs) writes.add(node);

      const result = earlier.length > 0 ? unlessAborted(Promise.allSettled(earlier), signal).then(inLane) : inLane();
      request = { reads, writes, result };
      this.#underWay.add(request);
      return await result;
    } finally {
      if (request) this.#underWay.delete(request);
      for (const bytes of held.values()) cache.letGo(bytes);
    }
  }

  /** Drops a node once the requests so far that use it have ended. */
  release(node: CachedNode, released: () => void): void {
    const dropped = this.#ended(({ reads, writes }) => reads.has(node) || writes.has(node)).then(() => {
      if (this.#releases.get(node) === dropped) this.#releases.delete(node);
      this.#cache.delete(node);
      released();
    });
    this.#releases.set(node, dropped);
  }

  allEnded(): Promise<unknown> {
    return this.#ended(() => true);
  }

  #ended(matters: (request: UnderWay) => boolean): Promise<unknown> {
    return Promise.allSettled([...this.#underWay].filter(matters).map(({ result }) => result));
  }

  #laneFor({ passes }: Plan): Semaphore {
    const work = passes.reduce((total, pass) => total + workOf(pass), 0);
    const lane = Math.max(0, Math.ceil(Math.log(work / SHORT_WORK) / Math.log(LANE_RATIO)));
    this.#lanes[lane] ??= new Semaphore();
    return this.#lanes[lane];
  }
}

function meet(some: ReadonlySet<Resource>, others: ReadonlySet<Resource>): boolean {
  for (const resource of some) if (others.has(resource)) return true;
  return false;
}

/** A wide filter's margins count, where they are known before any table is worked out. */
function workOf(pass: Pass): number {
  if (pass.kernel.kind === 'tile' && !pass.kernel.tables) return measureTile([pass], wholeOf(extentOf([pass]))).work;
  const sizeOf = ({ type }: Value): number => (type.kind === 'image' ? areaOf(type) : type.byteLength / 4);
  return workOfPass(pass, pass.inputs, pass.outputs, sizeOf);
}
