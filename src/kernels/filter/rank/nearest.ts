import type { GpuPass } from '../../../graph/gpu-pass.js';
import type { Filtering } from '../../../kernel-kit/define-filter.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { threeByThree } from '../../../kernel-kit/image/three-by-three.js';
import type { ShaderSpec } from '../../../wgsl/shader.js';
import nearestGrayWgsl from './nearest-gray.wgsl';
import storeKeysWgsl from './store-keys.wgsl';

/** Rows of quads for each thread. One channel needs more than RGBA to keep as many bytes in flight. */
const GRAY_ROWS = 8;

/** Records a ranking of each pixel's 3×3 window. `shader` declares `Triple`, `tripleOf` and `windowOf`, on keys. */
export function rankNearest(pass: GpuPass, filtering: Filtering<unknown>, shader: ShaderSpec, rows?: number): void {
  if (filtering.type.channels === 4) {
    threeByThree(pass, filtering, { ...shader, modules: [...shader.modules, storeKeysWgsl] }, rows);
    return;
  }
  const constants = { ...shader.constants, OPAQUE: true, ROWS: GRAY_ROWS };
  dispatchQuads(
    pass,
    { ...shader, modules: [...shader.modules, nearestGrayWgsl], constants },
    filtering.bindings,
    GRAY_ROWS,
  );
}
