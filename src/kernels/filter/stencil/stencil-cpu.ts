import { LANES_PITCH } from '../../../core/abi.js';
import * as wasm from '../../../generated/entries.js';
import type { Call, CpuTile, Views } from '../../../graph/cpu-pass.js';
import type { Filtering } from '../../../kernel-kit/define-filter.js';
import { isOpaqueBytes, laneBytes, WIDEST_LANES_WINDOW, wholeWeights } from '../../../kernel-kit/image/fixed-point.js';
import type { Stencil } from './stencil.js';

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

/** Each strip asks for them again. */
const wholeTaps = new WeakMap<Stencil, WholeTaps | undefined>();

export function stencilOnCpu(
  { result, source }: Views,
  tile: CpuTile,
  { type, values: stencil }: Filtering<Stencil>,
): Call {
  const { width, height, offset } = stencil;
  if (isOpaqueBytes(type) && !wholeTaps.has(stencil)) wholeTaps.set(stencil, wholeTapsOf(stencil, laneBytes(type)));
  const taps = wholeTaps.get(stencil);
  if (!taps) {
    const ring = tile.scratch(16 * (height + 1) * (Math.min(tile.region.width, BLOCK) + width + 3));
    return wasm.stencil({
      result,
      source,
      weights: tile.read(stencil.weights),
      width,
      height,
      offset,
      block: BLOCK,
      ring,
    });
  }
  return wasm.stencilBytes({
    result,
    source,
    places: tile.read(taps.places),
    weights: tile.read(taps.weights),
    pairs: taps.weights.length / 2,
    start: Math.round((255 * offset + 0.5) * 2 ** taps.shift),
    shift: taps.shift,
    scratch: tile.scratch((tile.region.height + height) * LANES_PITCH),
  });
}

/** Undefined where whole numbers would not be accurate enough. */
function wholeTapsOf({ width, height, weights, offset }: Stencil, bytesPerPixel: number): WholeTaps | undefined {
  if (Math.max(width, height) > WIDEST_LANES_WINDOW) return undefined;
  const used = [...weights.keys()].filter((i) => weights[i] !== 0);
  const exact = used.map((i) => weights[i]);
  const sizes = exact.map(Math.abs);
  const largestSum = 256 * sizes.reduce((total, size) => total + size, Math.abs(offset) + 1);
  const shift = Math.floor(Math.log2(Math.min((2 ** 15 - 2) / Math.max(...sizes), 2 ** 30 / largestSum)));
  const whole = wholeWeights(exact, 2 ** shift);
  const error = exact.reduce((total, weight, i) => total + 255 * Math.abs(weight - whole[i] / 2 ** shift), 0);
  if (used.length === 0 || !(shift >= 8 && error <= MOST_ERROR)) return undefined;
  const places = new Int32Array(whole.length);
  places.set(used.map((i) => Math.floor(i / width) * LANES_PITCH + (i % width) * bytesPerPixel));
  return { places, weights: whole, shift };
}
