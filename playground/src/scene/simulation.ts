import type { KilnEngine, KilnImage } from 'kiln-gpu';
import { createParticles, type ParticleLayout, type Particles } from 'kiln-gpu/scene';
import { bursts } from './bursts.js';

export interface SceneSettings {
  count: number;
  layout: ParticleLayout;
  view: 'glow' | 'both' | 'heat';
  height: number;
  sigma: number;
  tileSize: number;
}

export const ASPECT = 16 / 9;
/** The light that each pixel gets on average, whatever the count and the spots' size. */
const MEAN_GLOW = 0.035;

/** Particles that follow the settings. */
export class Simulation {
  readonly #kiln: KilnEngine;
  #particles: Particles | undefined;

  constructor(kiln: KilnEngine) {
    this.#kiln = kiln;
  }

  restart(): void {
    this.#particles?.dispose();
    this.#particles = undefined;
  }

  /** A new count starts afresh. A new layout goes on from where the particles are. */
  async particlesFor({ count, layout }: SceneSettings): Promise<Particles> {
    const old = this.#particles;
    if (old?.count === count && old.layout === layout) return old;
    const data = old?.count === count ? await old.read() : bursts(count, ASPECT);
    this.restart();
    this.#particles = createParticles(this.#kiln, data, { layout });
    return this.#particles;
  }
}

export function pictureOf(particles: Particles, { view, height, sigma, tileSize }: SceneSettings): KilnImage {
  const size = { width: Math.round(height * ASPECT), height };
  const { heatMap } = particles.bin({ ...size, tileSize });
  if (view === 'heat') return heatMap;
  const intensity = Math.min(1, (MEAN_GLOW * size.width * height) / (particles.count * 2 * Math.PI * sigma ** 2));
  const glow = particles.glow({ ...size, sigma, intensity });
  return view === 'glow' ? glow : glow.composite({ image: heatMap, mode: 'screen', opacity: 0.6 });
}
