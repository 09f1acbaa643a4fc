import { MEASURES } from '../../../core/abi.js';
import type { GpuTraits } from '../../../graph/gpu-pass.js';
import { boundOf, type DeviceArray, type ElementType, elementsOf } from '../../../kernel-kit/array/array.js';
import { inTeams } from '../../../kernel-kit/workgroup/teams.js';
import type { WgslModule } from '../../../wgsl/module.js';
import type { ShaderSpec } from '../../../wgsl/shader.js';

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

/** A shader whose file imports terms.wgsl, with all that that expects. */
export function shaderOfTerms(label: string, wgsl: WgslModule, terms: Terms): ShaderSpec {
  const { measure, type, threads, vectors, subgroups } = terms;
  const constants = { MEASURE: MEASURES.indexOf(measure), VECTORS: vectors, ...elementsOf(type) };
  const term = measure === 'sum' && type === 'f32' ? 'f32' : 'u32';
  return inTeams(
    { label, modules: [wgsl], constants },
    { threads, subgroups, term, keepsLargest: measure === 'min' || measure === 'max' },
  );
}
