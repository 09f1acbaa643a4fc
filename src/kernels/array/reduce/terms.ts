import type { GpuTraits } from '../../../graph/gpu-pass.js';
import { boundOf, type DeviceArray, type ElementType, elementsWgsl } from '../../../kernel-kit/array/array.js';
import { teams } from '../../../kernel-kit/workgroup/teams.js';
import { constants } from '../../../wgsl/shader.js';
import termsSource from './terms.wgsl';

/** What is worked out over elements. `count` counts those that are not 0. Kernels know each by its index. */
export const MEASURES = ['sum', 'min', 'max', 'count'] as const;
export type Measure = (typeof MEASURES)[number];

/** How a workgroup covers a tile of an array: each of its threads takes `vectors` vectors of four elements. */
export interface TileShape {
  readonly threads: number;
  readonly vectors: number;
}

/** The structure of a shader that reads an array as terms. */
export interface Terms extends TileShape {
  readonly measure: Measure;
  readonly type: ElementType;
  readonly subgroups: boolean;
}

export function termsOf(measure: Measure, type: ElementType, shape: TileShape, { subgroups }: GpuTraits): Terms {
  // Signed and unsigned numbers add up alike, so they share a shader.
  const isSignless = type === 'i32' && (measure === 'sum' || measure === 'count');
  return { ...shape, measure, type: isSignless ? 'u32' : type, subgroups };
}

/** An empty array has one tile, which writes its result. */
export function tileCount(array: DeviceArray, { threads, vectors }: TileShape): number {
  return Math.max(1, Math.ceil(boundOf(array) / (4 * threads * vectors)));
}

/** WGSL for terms.wgsl and all that it needs. */
export function termsWgsl({ measure, type, threads, vectors, subgroups }: Terms): string {
  const term = measure === 'sum' && type === 'f32' ? 'f32' : 'u32';
  return [
    teams({ threads, subgroups, term, keepsLargest: measure === 'min' || measure === 'max' }),
    constants({ MEASURE: MEASURES.indexOf(measure), VECTORS: vectors }),
    elementsWgsl(type),
    termsSource,
  ].join('\n');
}
