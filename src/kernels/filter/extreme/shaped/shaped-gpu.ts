import { grow } from '../../../../core/region.js';
import { DeviceImage, type GpuPass, Table } from '../../../../graph/gpu-pass.js';
import type { Filtering } from '../../../../kernel-kit/define-filter.js';
import { sourceBorder, threadPerQuad } from '../../../../kernel-kit/image/image.js';
import { IMAGE_TILE } from '../../../../kernel-kit/workgroup/workgroups.js';
import type { ShapedWindow } from '../extreme.js';
import shapedWgsl from './shaped.wgsl';

/** What two more dispatches cost, in loads for each pixel. */
const DETOUR_LOADS = 12;

/**
 * Tall columns are read from an image that has, in each row, the extreme of the rows within `covered` of it. This finds
 * the reach for which that takes the fewest loads, which is 0 where the image is not worth making.
 */
export function cheapestCover(reaches: Int32Array): { covered: number; loads: number } {
  let best = { covered: 0, loads: Number.POSITIVE_INFINITY };
  for (let covered = 0; covered <= reaches[0]; covered += 1 + (covered >> 2)) {
    let loads = covered && 2 * covered + 1 + DETOUR_LOADS;
    for (const [away, reach] of reaches.entries()) {
      loads += (away ? 2 : 1) * Math.ceil((2 * reach + 1) / (reach < covered ? 1 : 2 * covered + 1));
    }
    if (loads < best.loads) best = { covered, loads };
  }
  return best;
}

export function shapedOnGpu(pass: GpuPass, { source: input, type, values }: Filtering<ShapedWindow>): void {
  const { reaches, across, down, greatest, border } = values;
  const constants = { GREATEST: greatest, OPAQUE: type.opaque, ...sourceBorder(border) };
  const record = (source: DeviceImage, result: DeviceImage, columns: object, earlier?: DeviceImage): void =>
    pass.dispatch(
      { label: 'shaped extreme', modules: [shapedWgsl], workgroup: IMAGE_TILE, constants },
      threadPerQuad(result.region, type.channels === 1 ? 4 : 1),
      { first: 0, covered: 0, ...columns, source, result, earlier: earlier ?? source, hasEarlier: !!earlier },
    );
  const [source, table] = [pass.image(input), new Table(reaches)];
  const { covered } = cheapestCover(reaches);
  if (covered === 0) {
    record(source, pass.result, { reaches: table, last: across });
    return;
  }
  const last = reaches.findLastIndex((reach) => reach >= covered);
  const sides = last < across ? new DeviceImage('short columns', pass.result.region, type) : undefined;
  if (sides) record(source, sides, { reaches: table, first: last + 1, last: across });
  // It reaches past the top and the bottom, so the border is needed only at its sides.
  const { x, width } = source.region;
  const covers = new DeviceImage('covered rows', { ...grow(pass.result.region, 0, down - covered), x, width }, type);
  record(source, covers, { reaches: new Table(Int32Array.of(covered)), last: 0 });
  record(covers, pass.result, { reaches: table, last, covered }, sides);
}
