// Cuts a plan into stages, and works out which region of each image a tile needs. The CPU always runs in tiles, and
// the GPU does when a plan does not fit it.

import { modulo } from '../core/border.js';
import { pixelBytes } from '../core/layout.js';
import type { Rows } from '../core/memory.js';
import { areaOf, clip, type Region, type Size } from '../core/region.js';
import { neededRegion } from '../graph/needs.js';
import type { Input } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';
import type { Pass, Plan, Value } from './plan.js';

/**
 * Passes that run together, one tile at a time. Each feeds only the first input of the next, so the images between
 * them never exist whole. A whole kernel is a stage of its own.
 */
export type Stage = readonly Pass[];

/** A chain may repeat this much of its work where tiles overlap. Past it, storing the image between is cheaper. */
const MOST_OVERLAP = 1.5;
const TYPICAL_TILE: Size = { width: 2048, height: 128 };

export function stagesOf(plan: Plan): Stage[] {
  const uses = new Map<Value, number>();
  const use = (value: Value): unknown => uses.set(value, (uses.get(value) ?? 0) + 1);
  for (const { inputs } of plan.passes) inputs.forEach(use);
  for (const { value } of plan.reads) use(value);
  // Stages are built from their ends, because that is the way that needs are worked out.
  const stages: Pass[][] = [];
  const awaiting = new Map<Value, Pass[]>();
  for (const pass of plan.passes.toReversed()) {
    const [output] = pass.outputs;
    const isPrivate = pass.kernel.kind === 'tile' && uses.get(output) === 1 && output.cacheAs.length === 0;
    let stage = awaiting.get(output);
    if (stage && isPrivate && overlapOf(stage) <= MOST_OVERLAP) stage.unshift(pass);
    else {
      stage = [pass];
      stages.push(stage);
    }
    const [first] = pass.kernel.inputs;
    // A wrapped border reads the far side of the image, which another tile makes.
    if (pass.kernel.kind !== 'whole' && first?.needs && first.border !== 'wrap') awaiting.set(pass.inputs[0], stage);
  }
  return stages.reverse();
}

const LONGEST_STAGE = 16;

/** How many times over the tiles of a stage read its first input. */
function overlapOf(stage: Stage): number {
  if (stage.length >= LONGEST_STAGE) return Number.POSITIVE_INFINITY;
  const input = stage[0].kernel.inputs[0] as Input<ImageType>;
  const extent = extentOf(stage);
  const tile = middleTile(extent, TYPICAL_TILE);
  const read = knownRegion(input, regionsOf(stage, tile)[0]);
  return areaOf(read) / areaOf(input.node.type) / (areaOf(tile) / areaOf(extent));
}

/** The image that a stage's tiles cover: its result, or the one that it folds. */
export function extentOf(stage: Stage): ImageType {
  const { kernel } = stage[stage.length - 1];
  return (kernel.kind === 'fold' ? kernel.inputs[0].node.type : kernel.outputs[0]) as ImageType;
}

/** A tile from the middle of the image, where tiles need the most. */
export function middleTile(extent: Size, tile: Size): Region {
  const middle = (total: number, step: number): number => Math.floor((Math.ceil(total / step) - 1) / 2) * step;
  return clip({ x: middle(extent.width, tile.width), y: middle(extent.height, tile.height), ...tile }, extent);
}

/** The region that each pass of a stage must cover for the last one to cover `tile`. */
export function regionsOf(stage: Stage, tile: Region): Region[] {
  const regions = [tile];
  for (let i = stage.length - 1; i > 0; i--) {
    regions.unshift(knownRegion(stage[i].kernel.inputs[0] as Input<ImageType>, regions[0]));
  }
  return regions;
}

/** The region of each output of a tile kernel that is made with `region` of its first. */
export function outputRegions({ kernel }: Pass, region: Region): Region[] {
  return kernel.outputs.map((_, i) => (kernel.kind === 'tile' && kernel.regionOf?.(i, region)) || region);
}

/** The part of the needed region that must be fetched. The border, applied to that part, gives the rest. */
export function knownRegion(input: Input<ImageType>, output: Region): Region {
  const { type } = input.node;
  const needed = neededRegion(input, output);
  if (input.border !== 'wrap') return clip(needed, type);
  return { ...needed, width: Math.min(needed.width, type.width), height: Math.min(needed.height, type.height) };
}

/** A rectangle of a host image, and where it lies in the region that was asked for. */
export interface Piece {
  readonly host: Rows;
  readonly region: Region;
}

/** Finds a known region in an image's host bytes: in one piece, or in up to four where it wraps round. */
export function piecesOf(bytes: Uint8Array, type: ImageType, region: Region): Piece[] {
  const bytesPerPixel = pixelBytes(type);
  const pitch = type.width * bytesPerPixel;
  const pieces: Piece[] = [];
  for (const [y, height] of splitAtEdge(region.y, region.height, type.height)) {
    for (const [x, width] of splitAtEdge(region.x, region.width, type.width)) {
      const start = modulo(y, type.height) * pitch + modulo(x, type.width) * bytesPerPixel;
      const end = start + (height - 1) * pitch + width * bytesPerPixel;
      pieces.push({ host: { bytes: bytes.subarray(start, end), pitch }, region: { x, y, width, height } });
    }
  }
  return pieces;
}

function splitAtEdge(start: number, length: number, size: number): [start: number, length: number][] {
  const first = Math.min(length, size - modulo(start, size));
  const runs: [number, number][] = [[start, first]];
  return first < length ? [...runs, [start + first, length - first]] : runs;
}
