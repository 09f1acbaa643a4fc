// Picks the quickest method for a median's format and radius, as measured on an H100.
import type { Border } from '../../../core/border.js';
import { DeviceBuffer, type GpuPass, type Grid, quadsIn } from '../../../graph/gpu-pass.js';
import type { Filtering } from '../../../kernel-kit/define-filter.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { WORKGROUP_BYTES } from '../../../kernel-kit/workgroup/workgroups.js';
import { type Constants, generatedModule } from '../../../wgsl/module.js';
import { rankNearest } from '../rank/nearest.js';
import bitPlanesWgsl from './bit-planes.wgsl';
import medianBisectionWgsl from './median-bisection.wgsl';
import medianBitsWgsl from './median-bits.wgsl';
import medianHistogramWgsl from './median-histogram.wgsl';
import { medianNetwork, networkWgsl } from './median-network.js';
import medianNetworkWgsl from './median-network.wgsl';
import medianNetworkGrayWgsl from './median-network-gray.wgsl';
import medianOfNineWgsl from './median-of-nine.wgsl';

/** Larger networks of deep samples would still run sooner, but take seconds to compile. */
const LARGEST_NETWORK = { bytes: 2, deep: 4 };
/** Past this radius, a window's masks no longer fit a thread's registers. */
const LARGEST_MASKED = 12;
/** A thread first fills its window, so it goes on for a few windows' length. */
const FEWEST_ROWS = 64;

export interface Square {
  readonly radius: number;
  readonly border: Border;
}

export function medianOnGpu(pass: GpuPass, filtering: Filtering<Square>): void {
  const { type, values, bindings } = filtering;
  const { radius } = values;
  const constants = { OPAQUE: type.opaque, IS_GRAY: type.channels === 1 };
  const isBytes = type.format === 'u8';
  if (radius === 1) rankNearest(pass, filtering, { label: 'median 3×3', modules: [medianOfNineWgsl] }, 8);
  else if (radius <= LARGEST_NETWORK[isBytes ? 'bytes' : 'deep']) byNetwork(pass, filtering, constants);
  else if (isBytes) (radius <= LARGEST_MASKED ? byBits : byHistogram)(pass, filtering, constants);
  else dispatchQuads(pass, { label: 'median by bisection', modules: [medianBisectionWgsl], constants }, bindings);
}

function byNetwork(pass: GpuPass, { type, values, bindings }: Filtering<Square>, constants: Constants): void {
  const side = 2 * values.radius + 1;
  const network = generatedModule(`network ${side}`, () => networkWgsl(side, medianNetwork(side, 4)));
  const modules = [type.channels === 1 ? medianNetworkGrayWgsl : medianNetworkWgsl, network];
  const shader = { label: 'median by network', modules, constants: { ...constants, SIDE: side } };
  dispatchQuads(pass, { ...shader, workgroup: [32, 4] }, bindings);
}

function byBits(pass: GpuPass, { source, type, values: { radius } }: Filtering<Square>, constants: Constants): void {
  const { result } = pass;
  const { x, y, width, height } = result.region;
  const side = 2 * radius + 1;
  const ranked = type.opaque ? Math.min(3, type.channels) : 4;
  // A window starts in one group of 32 pixels, and may reach into the next.
  const size = [Math.ceil(width / 32) + 1, height + side - 1] as const;
  const area = { origin: [x - radius, y - radius], size };
  const planes = new DeviceBuffer('planes of bits', 32 * ranked * size[0] * size[1]);
  pass.dispatch(
    { label: 'bit planes', modules: [bitPlanesWgsl], workgroup: [8, 8], constants: { RANKED: ranked } },
    { threads: size },
    { source, planes, area },
  );
  const words = Math.ceil(side ** 2 / 32);
  pass.dispatch(
    {
      label: 'median by bits',
      modules: [medianBitsWgsl],
      workgroup: [64, 1],
      constants: { ...constants, WORDS: words },
    },
    threadPerWord(pass, FEWEST_ROWS),
    { planes, area, result, side, rows: FEWEST_ROWS },
  );
}

function byHistogram(pass: GpuPass, { source, values: { radius } }: Filtering<Square>, constants: Constants): void {
  const window = { radius, rows: Math.max(FEWEST_ROWS, 4 * radius) };
  const bits = (2 * radius + 1) ** 2 < 2 ** 16 ? 16 : 32;
  // As many histograms as fit.
  const workgroup = [WORKGROUP_BYTES / (32 * bits), 1] as const;
  pass.dispatch(
    {
      label: 'median by histogram',
      modules: [medianHistogramWgsl],
      workgroup,
      constants: { ...constants, COUNT_BITS: bits },
    },
    threadPerWord(pass, window.rows),
    { source, result: pass.result, window },
  );
}

function threadPerWord({ result: { region, layout } }: GpuPass, rows: number): Grid {
  return { threads: [layout.channels === 1 ? quadsIn(region.width) : region.width, Math.ceil(region.height / rows)] };
}
