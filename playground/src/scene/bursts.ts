import type { ParticleData } from 'kiln-gpu/scene';

/** Where each burst starts, how fast its outermost ring goes, and how many lobes its rings have. */
const BURSTS = [
  { x: 0.27, y: 0.42, speed: 0.11, lobes: 5 },
  { x: 0.7, y: 0.6, speed: 0.13, lobes: 7 },
  { x: 0.56, y: 0.27, speed: 0.07, lobes: 3 },
];
const RINGS = 4;
const HEAD_START_SECONDS = 1.8;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Rings that spread, and fold back from the walls. They crowd some tiles and leave others empty. */
export function bursts(count: number, aspect: number): ParticleData {
  const [positions, velocities] = [new Float32Array(2 * count), new Float32Array(2 * count)];
  for (let i = 0; i < count; i++) {
    const { x, y, speed, lobes } = BURSTS[i % BURSTS.length];
    const ring = 1 + (i % RINGS);
    const angle = 2 * Math.PI * ((i * GOLDEN_RATIO) % 1);
    const straggle = 0.2 * ((i * Math.SQRT2) % 1) ** 5;
    const pace = speed * (ring / RINGS) * (1 + 0.08 * Math.sin(lobes * angle + ring) - straggle);
    const [across, down] = [(pace * Math.cos(angle)) / aspect, pace * Math.sin(angle)];
    positions.set([x + HEAD_START_SECONDS * across, y + HEAD_START_SECONDS * down], 2 * i);
    velocities.set([across, down], 2 * i);
  }
  return { positions, velocities };
}
