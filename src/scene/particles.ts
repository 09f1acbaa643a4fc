/// <reference lib="esnext.disposable" preserve="true" />
import type { KilnEngine } from '../api/engine.js';
import type { KilnImage } from '../api/image/image.js';
import { type Abortable, signalParameter } from '../core/async/abort.js';
import { KilnError } from '../core/errors.js';
import { allocateBytes, viewAs } from '../core/memory.js';
import { choice, integer, invalidParameter, number, parseOptions } from '../core/parameters.js';
import {
  PARTICLE_LAYOUTS,
  type ParticleLayout,
  type ParticleNodes,
  packParticles,
  unpackParticles,
} from '../kernels/scene/particles/layout.js';
import { type Motion, stepParticles } from '../kernels/scene/particles/step.js';
import { type Kept, pin } from '../runtime/pin.js';
import type { Session } from '../runtime/session.js';
import { type BinOptions, binsOf, type TileBins } from './bins.js';
import { type GlowOptions, glowOf } from './glow.js';
import { floatsOf, group, LARGEST_COORDINATE, numberList, sessionOf } from './parameters.js';

/** x and y for each particle. The picture spans 0..1 in both, with y running down. They are copied. */
export interface ParticleData {
  positions: ArrayLike<number>;
  /** In picture widths and heights for each unit of time; by default 0. */
  velocities?: ArrayLike<number>;
}

/** How `createParticles` stores them. */
export interface ParticleOptions {
  /** An array of structs, the default, or a struct of arrays. The results are the same. */
  layout?: ParticleLayout;
}

/** How far `Particles.step` goes. */
export interface StepOptions {
  /** The time of one step. */
  dt: number;
  /** By default 1. */
  steps?: number;
  /** Walls that turn particles back; by default the picture's edges, at 0 and 1. */
  bounds?: { left?: number; top?: number; right?: number; bottom?: number };
}

const PARTICLE_DATA = {
  positions: numberList('Two for each particle.'),
  velocities: numberList('Two for each particle.').optional(),
};

const PARTICLE_OPTIONS = { layout: choice(PARTICLE_LAYOUTS).default('aos') };

const STEP_OPTIONS = {
  dt: number(-1e6, 1e6),
  steps: integer(1, 10_000).default(1),
  bounds: group('The walls.'),
};

const wall = number(-LARGEST_COORDINATE, LARGEST_COORDINATE);
const BOUNDS_OPTIONS = { left: wall.default(0), top: wall.default(0), right: wall.default(1), bottom: wall.default(1) };

/** One of the two buffers. */
interface State {
  readonly nodes: ParticleNodes;
  readonly handle: Kept;
}

/**
 * Moving points that stay with the backend. What is made from them shows them as they were when it was made, and must
 * be asked for before they have been stepped twice more.
 */
export class Particles implements Disposable {
  readonly count: number;
  readonly layout: ParticleLayout;
  readonly #session: Session;
  #current: State | undefined;
  #previous: State | undefined;

  /** @internal */
  constructor(session: Session, nodes: ParticleNodes) {
    this.count = nodes.count;
    this.layout = nodes.layout;
    this.#session = session;
    this.#current = this.#hold(nodes);
  }

  /**
   * Moves the particles on. Later calls see the result at once, so the promise need not be awaited; given to
   * `kiln.run`, it shares a submission with the frame's other results. If the latest step fails, it is taken back.
   */
  step(options: StepOptions): Promise<void> {
    const motion = motionOf(options);
    const before = this.#state('step');
    // Freeing the older buffer first lets the step write into it.
    this.#previous?.handle.dispose();
    const after = this.#hold(stepParticles(before.nodes, motion));
    [this.#previous, this.#current] = [before, after];
    const stepped = after.handle.ready();
    stepped.catch(() => {
      if (this.#current !== after) return;
      after.handle.dispose();
      [this.#previous, this.#current] = [undefined, before];
    });
    return stepped;
  }

  /** x and y for each particle. */
  read(options?: Abortable): Promise<{ positions: Float32Array; velocities: Float32Array }> {
    return this.#session.request('read', () => {
      const { signal } = parseOptions('read', { signal: signalParameter }, options);
      const node = this.#state('read').nodes.buffer;
      const into = allocateBytes(node.type.byteLength);
      return {
        targets: [{ node, into }],
        signal,
        finish: () => unpackParticles(viewAs(Float32Array, into), this.layout),
      };
    });
  }

  /** Sorts the particles into square tiles of a picture, by their centres. */
  bin(options: BinOptions): TileBins {
    return binsOf(this.#session, this.#state('bin').nodes, options);
  }

  /** A lazy, opaque image in which each particle is a Gaussian spot of light. */
  glow(options: GlowOptions): KilnImage {
    return glowOf(this.#session, this.#state('glow').nodes, options);
  }

  /** Frees both buffers. Requests made before this call still work. */
  dispose(): void {
    for (const state of [this.#previous, this.#current]) state?.handle.dispose();
    this.#previous = this.#current = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #hold(nodes: ParticleNodes): State {
    const { node, handle } = pin(this.#session, nodes.buffer, GONE);
    return { nodes: { ...nodes, buffer: node }, handle };
  }

  #state(action: string): State {
    if (this.#current) return this.#current;
    throw new KilnError('disposed', `${action}: the particles have been disposed`);
  }
}

const GONE =
  'the particles that this result was made from have been stepped twice since, or disposed; ask for it sooner';

/** Particles from a caller's positions and velocities. One at NaN stays there, and is never counted or drawn. */
export function createParticles(kiln: KilnEngine, data: ParticleData, options?: ParticleOptions): Particles {
  const owner = 'createParticles';
  const session = sessionOf(owner, kiln);
  const given = parseOptions(owner, PARTICLE_DATA, data);
  const { layout } = parseOptions(owner, PARTICLE_OPTIONS, options);
  const positions = floatsOf(owner, 'positions', given.positions, { size: 2 });
  const velocities = given.velocities
    ? floatsOf(owner, 'velocities', given.velocities, { size: 2, items: positions.length / 2 })
    : new Float32Array(positions.length);
  return new Particles(session, packParticles(positions, velocities, layout));
}

function motionOf(options: unknown): Motion {
  const { dt, steps, bounds } = parseOptions('step', STEP_OPTIONS, options);
  const { left, top, right, bottom } = parseOptions('step: bounds', BOUNDS_OPTIONS, bounds);
  if (right < left) throw invalidParameter('step: bounds', 'right', `at least left, ${left}`, right);
  if (bottom < top) throw invalidParameter('step: bounds', 'bottom', `at least top, ${top}`, bottom);
  return { dt, steps, low: [left, top], high: [right, bottom] };
}
