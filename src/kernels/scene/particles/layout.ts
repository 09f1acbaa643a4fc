import { type BufferNode, sourceNode } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import type { WgslModule } from '../../../wgsl/module.js';
import aosWgsl from './aos.wgsl';
import soaWgsl from './soa.wgsl';

export const PARTICLE_LAYOUTS = ['aos', 'soa'] as const;
/** An array of structs, or a struct of arrays. */
export type ParticleLayout = (typeof PARTICLE_LAYOUTS)[number];

/** A position and a velocity of two floats each. */
export const PARTICLE_BYTES = 16;

export interface ParticleNodes {
  readonly buffer: BufferNode;
  readonly count: number;
  readonly layout: ParticleLayout;
}

/** The module that binds `particles` and `particleCount`, and has `positionOf` and `particleAt`. */
export function particleInput(layout: ParticleLayout): WgslModule {
  return layout === 'aos' ? aosWgsl : soaWgsl;
}

/** The bytes from one particle's position to the next's. */
export function strideOf(layout: ParticleLayout): number {
  return layout === 'aos' ? PARTICLE_BYTES : PARTICLE_BYTES / 2;
}

/** The part of a buffer that holds the positions. */
export function positionBytes({ count, layout }: ParticleNodes, bytes: Uint8Array): Uint8Array {
  return bytes.subarray(0, count * strideOf(layout));
}

export function packParticles(
  positions: Float32Array,
  velocities: Float32Array,
  layout: ParticleLayout,
): ParticleNodes {
  const packed = new Float32Array(2 * positions.length);
  forEachFloat(positions.length, layout, (i, position, velocity) => {
    packed[position] = positions[i];
    packed[velocity] = velocities[i];
  });
  return { buffer: sourceNode(bufferOf(packed.byteLength), packed), count: positions.length / 2, layout };
}

export function unpackParticles(
  packed: Float32Array,
  layout: ParticleLayout,
): { positions: Float32Array; velocities: Float32Array } {
  const [positions, velocities] = [new Float32Array(packed.length / 2), new Float32Array(packed.length / 2)];
  forEachFloat(positions.length, layout, (i, position, velocity) => {
    positions[i] = packed[position];
    velocities[i] = packed[velocity];
  });
  return { positions, velocities };
}

/** Says where each float of the two plain lists lies in the packed one. */
function forEachFloat(
  length: number,
  layout: ParticleLayout,
  visit: (index: number, position: number, velocity: number) => void,
): void {
  for (let i = 0; i < length; i++) {
    if (layout === 'soa') visit(i, i, length + i);
    else visit(i, i + (i & ~1), i + (i & ~1) + 2);
  }
}
