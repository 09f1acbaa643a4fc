import { KilnImage } from '../api/image/image.js';
import { choice, number, Parameter } from '../core/parameters.js';
import { drawGlow } from '../kernels/scene/glow/glow.js';
import type { ParticleNodes } from '../kernels/scene/particles/layout.js';
import type { Session } from '../runtime/session.js';
import { parsePictureOptions, type Rgb, rgb, tuple } from './parameters.js';

/**
 * How `Particles.glow` draws. With g = intensity × Σ exp(−d² / 2σ²) over the particles, a pixel is
 * background + halo × g + core × min(g, 1)^1.5.
 */
export interface GlowOptions {
  width: number;
  height: number;
  /** In pixels: one number, or one across and one down. By default 2. */
  sigma?: number | readonly [across: number, down: number];
  /** By default 1. */
  intensity?: number;
  background?: Rgb;
  halo?: Rgb;
  core?: Rgb;
  /** `tiled`, the default, looks only at the particles within reach. `all-pairs` is the slow sum that it matches. */
  method?: 'tiled' | 'all-pairs';
}

export const SIGMA_RANGE = [0.01, 10_000] as const;

const sigmas = tuple<readonly [number, number]>(2, ...SIGMA_RANGE, "The spot's standard deviation, in pixels.");

const GLOW_OPTIONS = {
  sigma: new Parameter<GlowOptions['sigma'], readonly [number, number]>(
    { ...sigmas.info, expected: `a number from ${SIGMA_RANGE.join(' to ')}, or a list of two` },
    (input) => sigmas.parse(typeof input === 'number' ? [input, input] : input),
  ).default(2),
  intensity: number(0, 1000).default(1),
  background: rgb('Where there is no glow.').default([0.03, 0.05, 0.08]),
  halo: rgb('Added in proportion to the glow.').default([0.12, 0.25, 0.6]),
  core: rgb('Added where the glow is strong.').default([0.9, 0.7, 0.28]),
  method: choice(['tiled', 'all-pairs']).default('tiled'),
};

export function glowOf(session: Session, particles: ParticleNodes, options: unknown): KilnImage {
  const { method, ...settings } = parsePictureOptions(session, 'glow', GLOW_OPTIONS, options);
  return new KilnImage(session, drawGlow(particles, { ...settings, allPairs: method === 'all-pairs' }));
}
