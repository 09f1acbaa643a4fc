import type { Glow } from '../../../core/abi.js';
import { roundUp, viewAs } from '../../../core/memory.js';
import type { StructValue } from '../../../core/structs.js';
import * as wasm from '../../../generated/entries.js';
import type { CpuPass } from '../../../graph/cpu-pass.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { rgbaOf } from '../../../graph/types.js';
import type { Triple, WorkgroupShape } from '../../../wgsl/shader.js';
import { binParticles, gatherPositions, type TileGrid, tileGrid } from '../binning/binning.js';
import type { ParticleNodes } from '../particles/layout.js';
import glowWgsl from './glow.wgsl';

/**
 * Threads to a block, from 4 up. Where particles crowd, few blocks have all the work, and with one thread each a card
 * idles. On an H100, sixteen gain no more there, and slow an even spread.
 */
const TEAM = 8;
/** A square of 16 pixels, whose teams read nearly the same particles. */
const GLOW_BLOCKS: WorkgroupShape = [4 * TEAM, 4];
/** Particles are summed this many at a time: one float that took a million small terms would drift by whole levels. */
const BATCH = 4096;
/** Smaller tiles would fit the reach better, but take another round of sorting on a 4K picture. */
const SMALLEST_TILE = 16;
const STRIP_ROWS = 32;
/** All that is out of reach may add up to a quarter of a level, where colour is steepest: a halo and 1.5 cores. */
const NEGLIGIBLE_GLOW = 0.25 / 255 / 2.5;
/** Farther than any glow reaches, in pixels, and near enough that a float holds its square. */
const EVERYWHERE = 1e9;

const GLOW_SHADER = { label: 'glow', modules: [glowWgsl], workgroup: GLOW_BLOCKS, constants: { BATCH, TEAM } };

type Pair = readonly [x: number, y: number];

export interface GlowSettings {
  readonly width: number;
  readonly height: number;
  /** In pixels. */
  readonly sigma: Pair;
  readonly intensity: number;
  readonly background: Triple;
  readonly halo: Triple;
  readonly core: Triple;
  /** Every pixel then looks at every particle. */
  readonly allPairs: boolean;
}

type GlowValue = StructValue<typeof Glow>;

export function drawGlow(particles: ParticleNodes, settings: GlowSettings): ImageNode {
  const { width, height, sigma, intensity, background, halo, core } = settings;
  const reach = reachOf(particles.count, settings);
  const falloff = sigma.map((it) => Math.sqrt(Math.LOG2E / 2) / it) as [number, number];
  const glow: GlowValue = { background, halo, core, size: [width, height], falloff, reach, intensity };
  const tileSize = Math.max(SMALLEST_TILE, 2 ** Math.floor(Math.log2(Math.min(...reach) / 2)));
  const grid = tileGrid(settings, tileSize, [reach[0] / width, reach[1] / height]);
  const bins = binParticles(particles, grid);
  const inputs = [gatherPositions(particles, bins), bins.counts.elements, bins.offsets.elements].map(
    (it) => new Input(it),
  );
  const [positions, counts, offsets] = inputs;
  // For particles that are spread evenly.
  const shareInReach = Math.min(1, (2 * reach[0] + tileSize) / width) * Math.min(1, (2 * reach[1] + tileSize) / height);
  const cost = 16 + 2 * particles.count * shareInReach;
  const [image] = wholeNodes([rgbaOf(settings, 'u8', { opaque: true })], {
    name: 'glow',
    inputs,
    cost,
    gpu(pass) {
      const { result } = pass;
      const bindings = { glow, tileSize, tiles: [grid.columns, grid.rows], positions, counts, offsets, result };
      pass.dispatch(GLOW_SHADER, { threads: [TEAM * quadsIn(width), Math.ceil(height / 4)] }, bindings);
    },
    cpu: (pass) => drawStrips(pass, inputs, glow, grid, cost * width * height),
  });
  return image;
}

/** Far enough that it would not show if every particle were just beyond it. */
function reachOf(count: number, { sigma, intensity, allPairs }: GlowSettings): Pair {
  if (allPairs) return [EVERYWHERE, EVERYWHERE];
  const sigmas = Math.sqrt(2 * Math.log(Math.max(2, (count * intensity) / NEGLIGIBLE_GLOW)));
  return [sigmas * sigma[0], sigmas * sigma[1]];
}

/** Each strip is given only the rows of tiles that reach it. */
function drawStrips(
  pass: CpuPass,
  inputs: readonly Input[],
  glow: GlowValue,
  grid: TileGrid,
  work: number,
): Promise<void> {
  const { size, reach } = glow;
  const [width, height] = [size[0], size[1]];
  const positions = pass.input(inputs[0]);
  const [counts, offsets] = inputs.slice(1).map((input) => viewAs(Uint32Array, pass.input(input)));
  const tileRowAt = (y: number): number => Math.min(grid.rows - 1, Math.max(0, Math.floor(y / grid.tileSize)));
  return pass.run(Math.ceil(height / STRIP_ROWS), work, (task, index) => {
    const top = index * STRIP_ROWS;
    const rows = Math.min(STRIP_ROWS, height - top);
    const start = offsets[tileRowAt(top - reach[1]) * grid.columns];
    const lastTile = (tileRowAt(top + rows + reach[1]) + 1) * grid.columns - 1;
    const end = offsets[lastTile] + counts[lastTile];
    const result = task.write(pass.outputs[0].subarray(4 * width * top, 4 * width * (top + rows)));
    const near = task.read(positions.subarray(8 * start, 8 * end));
    const pitch = 4 * roundUp(width, 4);
    const [sums, batchSums, across, down] = [pitch * rows, pitch * rows, pitch, 4 * rows].map((bytes) =>
      task.scratch(bytes),
    );
    const strip = { result, top, height: rows, positions: near, count: end - start };
    task.call(wasm.drawGlow({ ...strip, glow, batch: BATCH, sums, batchSums, across, down }));
  });
}
