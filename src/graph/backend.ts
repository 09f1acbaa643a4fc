import type { CachedNode } from './nodes.js';
import type { Plan } from './plan.js';
import type { Profile } from './profile.js';

/** Makes the plan when its turn comes, since what the backend holds by then decides which passes are needed. */
export type PlanMaker = (isHeld: (node: CachedNode) => boolean) => Plan;

/** What the engine asks of a backend. Calls take effect in the order that they are made. */
export interface Backend {
  readonly kind: 'gpu' | 'cpu';
  /** The device, in words. */
  readonly description: string;
  execute(makePlan: PlanMaker): Promise<Profile>;
  /** Drops a cached value, and calls `released` before any later request is planned. */
  release(node: CachedNode, released: () => void): void;
  /** Lets the requests under way finish, then frees everything. */
  dispose(): Promise<void>;
}
