// What kernels that make images share on the host: their grids, their result's facts, and the weighting by alpha.
import { BORDERS } from '../../core/abi.js';
import type { Border } from '../../core/border.js';
import type { Region } from '../../core/region.js';
import { type Bindings, type GpuPass, type Grid, quadsIn } from '../../graph/gpu-pass.js';
import type { Facts, ImageType } from '../../graph/types.js';
import type { Constants } from '../../wgsl/module.js';
import type { ShaderSpec } from '../../wgsl/shader.js';
import { IMAGE_TILE } from '../workgroup/workgroups.js';

/** What one pass of an alpha-weighted filter does about alpha. */
export interface Weighting {
  readonly opaque: boolean;
  readonly premultiplies: boolean;
  readonly unpremultiplies: boolean;
}

/** What weighting.wgsl expects. By default the pass is a whole filter. */
export function weighting({ opaque, premultiplies = true, unpremultiplies = true }: Partial<Weighting>): Constants {
  return { OPAQUE: opaque === true, PREMULTIPLIES: premultiplies, UNPREMULTIPLIES: unpremultiplies };
}

/** For a shader whose `source` has another border than its `Input` says, or is an image between two dispatches. */
export function sourceBorder(border: Border): Constants {
  return { SOURCE_BORDER: BORDERS.indexOf(border) };
}

/** After a filter that treats all channels alike, alpha too. To a plane of numbers, a transparent border is zeros. */
export function filteredFacts({ opaque, gray, colorSpace }: ImageType, border: Border): Facts {
  return { opaque: opaque && (border !== 'transparent' || colorSpace === 'none'), gray };
}

/** A thread for each quad, or for each column of `rows` quads. */
export function threadPerQuad({ width, height }: Region, rows = 1): Grid {
  return { threads: [quadsIn(width), Math.ceil(height / rows)] };
}

/** Binds the pass's result as `result`, and starts a thread for each of its quads, or for each column of `rows`. */
export function dispatchQuads(pass: GpuPass, shader: ShaderSpec, bindings: Bindings, rows = 1): void {
  const { result } = pass;
  pass.dispatch({ workgroup: IMAGE_TILE, ...shader }, threadPerQuad(result.region, rows), { result, ...bindings });
}

/** The region that holds the same pixels with rows and columns swapped. */
export function transposed({ x, y, width, height }: Region): Region {
  return { x: y, y: x, width: height, height: width };
}
