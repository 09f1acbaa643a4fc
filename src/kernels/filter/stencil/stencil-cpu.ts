import type { CpuTile } from '../../../graph/cpu-pass.js';
import type { Input } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import {
  isOpaqueBytes,
  TRIPLE_BYTES,
  TRIPLES_PITCH,
  WIDEST_TRIPLES_WINDOW,
  wholeWeights,
} from '../../../kernel-kit/image/fixed-point.js';

interface Stencil {
  readonly width: number;
  readonly height: number;
  readonly weights: Float32Array;
  readonly offset: number;
}

/** The taps that are not 0, as `stencilBytes` takes them. */
interface WholeTaps {
  readonly places: Int32Array;
  readonly weights: Int16Array;
  readonly shift: number;
}

/** The width in which a window of float rows stays in cache. */
const BLOCK = 256;
/** How many levels the rounding of the weights may move a sum by. */
const MOST_ERROR = 0.4;

export function stencilOnCpu(source: Input<ImageType>, stencil: Stencil): (tile: CpuTile) => void {
  const { width, height, weights, offset } = stencil;
  const taps = isOpaqueBytes(source.node.type) ? wholeTapsOf(stencil) : undefined;
  if (!taps) {
    return (tile) => {
      const ring = tile.scratch(16 * (height + 1) * (Math.min(tile.region.width, BLOCK) + width + 3));
      tile.call('stencil', tile.output, tile.input(source), tile.read(weights), width, height, offset, BLOCK, ring);
    };
  }
  const start = Math.round((255 * offset + 0.5) * 2 ** taps.shift);
  return (tile) => {
    const pairs = [tile.read(taps.places), tile.read(taps.weights), taps.weights.length / 2];
    const scratch = tile.scratch((tile.region.height + height) * TRIPLES_PITCH);
    tile.call('stencilBytes', tile.output, tile.input(source), ...pairs, start, taps.shift, scratch);
  };
}

/** Undefined where whole numbers would not be accurate enough. */
function wholeTapsOf({ width, height, weights, offset }: Stencil): WholeTaps | undefined {
  if (Math.max(width, height) > WIDEST_TRIPLES_WINDOW) return undefined;
  const used = [...weights.keys()].filter((i) => weights[i] !== 0);
  const exact = used.map((i) => weights[i]);
  const sizes = exact.map(Math.abs);
  const largestSum = 256 * sizes.reduce((total, size) => total + size, Math.abs(offset) + 1);
  const shift = Math.floor(Math.log2(Math.min((2 ** 15 - 2) / Math.max(...sizes), 2 ** 30 / largestSum)));
  const whole = wholeWeights(exact, 2 ** shift);
  const error = exact.reduce((total, weight, i) => total + 255 * Math.abs(weight - whole[i] / 2 ** shift), 0);
  if (used.length === 0 || !(shift >= 8 && error <= MOST_ERROR)) return undefined;
  const places = new Int32Array(whole.length);
  places.set(used.map((i) => Math.floor(i / width) * TRIPLES_PITCH + (i % width) * TRIPLE_BYTES));
  return { places, weights: whole, shift };
}
