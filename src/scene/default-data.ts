import type { PixelSource } from '../api/image/pixel-io.js';
import type { Camera } from './camera.js';
import type { MeshData } from './mesh.js';
import type { ParticleData, StepOptions } from './particles.js';

export const QUAD: MeshData = {
  positions: [-1.25, -0.75, -2.4, 1.25, -0.75, -2.4, 1.25, 0.75, -2.4, -1.25, 0.75, -2.4],
  normals: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1],
  uvs: [0, 0, 1, 0, 1, 1, 0, 1],
  indices: [0, 1, 2, 0, 2, 3],
};

/** The same view at any size, as the particles' is. */
export const CAMERA = { position: [0, 0, 0], target: [0, 0, -1], fov: 90, aspect: 1.6 } satisfies Camera;

export const BLUR = [1, 2, 1].map((weight) => [weight, 2 * weight, weight]);

export const PREFIX_INPUT = Uint32Array.of(1, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 1);

export const FRAME_STEP: StepOptions = {
  dt: 1 / 120,
  steps: 24,
  bounds: { left: 0.05, right: 0.95, top: 0.08, bottom: 0.92 },
};

/** As a share of each side: a weight of exp(−1600 d²). */
export const GLOW_SIGMA = Math.sqrt(1 / 3200);

/** Gold at the bottom left, where uv is 0, 0. */
export function checker(): PixelSource {
  const [gold, blue] = [
    [238, 196, 105, 255],
    [53, 104, 130, 255],
  ];
  const texels = Array.from({ length: 16 }, (_, i) => ((i + (i >> 2)) % 2 === 1 ? gold : blue));
  return { width: 4, height: 4, data: Uint8Array.from(texels.flat()) };
}

/** Seven arms that circle the middle of the picture. */
export function spiral(count: number): ParticleData {
  const [positions, velocities] = [new Float32Array(2 * count), new Float32Array(2 * count)];
  for (let i = 0; i < count; i++) {
    const t = i / count;
    const radius = 0.18 + 0.22 * ((7 * t) % 1);
    const [cos, sin] = [Math.cos(2 * Math.PI * t), Math.sin(2 * Math.PI * t)];
    positions.set([0.5 + radius * cos, 0.5 + 0.62 * radius * sin], 2 * i);
    velocities.set([-0.18 * sin, 0.16 * cos], 2 * i);
  }
  return { positions, velocities };
}
