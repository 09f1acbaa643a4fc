import type { Pixels } from '../core/pixels.js';

type Color = readonly [number, number, number];

const RIDGES: readonly { base: number; rise: number; color: Color }[] = [
  { base: 0.52, rise: 0.26, color: [128, 128, 158] },
  { base: 0.6, rise: 0.2, color: [92, 108, 134] },
  { base: 0.68, rise: 0.12, color: [62, 96, 88] },
];
const SHORE = 0.72;

/** A hazy lake at sunset, made by formula. Like a photograph, it has gradients, edges, texture and a little grain. */
export function landscape(width: number, height: number): Pixels<'u8'> {
  const data = new Uint8ClampedArray(4 * width * height);
  const aspect = width / height;
  for (let x = 0; x < width; x++) {
    const u = ((x + 0.5) / width) * aspect;
    const crests = RIDGES.map(({ base, rise }, i) => base - rise * fractal(u * (2 + i), 7.3 * i, 6));
    for (let y = 0; y < height; y++) {
      const v = (y + 0.5) / height;
      const color = v < SHORE ? land(u, v, aspect, crests) : water(u, v, aspect, crests);
      const grain = 6 * (hash(x, y) - 0.5);
      const at = 4 * (y * width + x);
      for (let channel = 0; channel < 3; channel++) data[at + channel] = color[channel] + grain;
      data[at + 3] = 255;
    }
  }
  return { width, height, data };
}

function land(u: number, v: number, aspect: number, crests: readonly number[]): Color {
  const nearest = crests.findLastIndex((crest) => v > crest);
  if (nearest >= 0) {
    const rock = mix(RIDGES[nearest].color, [36, 52, 58], 0.5 * fractal(40 * u, 40 * v, 2));
    return mix(rock, [186, 164, 160], Math.min(0.4, v - crests[nearest]));
  }
  const fromSun = Math.hypot(u - 0.7 * aspect, v - 0.24);
  const sky = mix([84, 122, 178], [226, 166, 124], Math.min(1, v / 0.5));
  const clouded = mix(sky, [222, 196, 196], Math.max(0, 2.4 * fractal(3 * u, 14 * v, 3) - 1.1));
  return mix(clouded, [240, 226, 186], fromSun < 0.045 ? 1 : 0.7 * Math.exp(-9 * fromSun));
}

function water(u: number, v: number, aspect: number, crests: readonly number[]): Color {
  const ripple = 0.3 * (v - SHORE) * (noise(14 * u, 220 * v) - 0.5);
  return mix(land(u, SHORE - 2 * (v - SHORE) + ripple, aspect, crests), [48, 84, 116], 0.35);
}

function mix(from: Color, to: Color, share: number): Color {
  return [
    from[0] + (to[0] - from[0]) * share,
    from[1] + (to[1] - from[1]) * share,
    from[2] + (to[2] - from[2]) * share,
  ];
}

function fractal(x: number, y: number, octaves: number): number {
  let sum = 0;
  for (let scale = 1; scale < 1 << octaves; scale *= 2) sum += noise(x * scale, y * scale) / (2 * scale);
  return sum;
}

function noise(x: number, y: number): number {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const across = ease(x - left);
  const upper = hash(left, top) * (1 - across) + hash(left + 1, top) * across;
  const lower = hash(left, top + 1) * (1 - across) + hash(left + 1, top + 1) * across;
  return upper + (lower - upper) * ease(y - top);
}

function ease(t: number): number {
  return t * t * (3 - 2 * t);
}

function hash(x: number, y: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y + 1, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
  return (bits >>> 0) / 2 ** 32;
}
