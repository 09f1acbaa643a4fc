import type { Border } from '../../core/border.js';
import { integer, parseParameter } from '../../core/parameters.js';
import type { SpanCall } from '../../graph/cpu-pass.js';
import type { Bindings } from '../../graph/gpu-pass.js';
import { type ImageNode, pointwiseNode } from '../../graph/nodes.js';
import { defineFilter } from '../../kernel-kit/define-filter.js';
import { dispatchQuads } from '../../kernel-kit/image/image.js';
import neighborsWgsl from './neighbors.wgsl';
import type { ParameterValue } from './pixel-parameters.js';
import { LARGEST_RADIUS, type PixelProgram } from './pixel-program.js';
import { type TwinCall, twinEntry } from './twin-cpu.js';

export type ParameterValues = Readonly<Record<string, ParameterValue>>;

/** A guess that suits a twin, which is slow: it keeps strips short enough for the event loop to have its turns. */
const PIXEL_COST = 200;
/** Few functions visit all of a large neighbourhood. */
const MOST_TAPS = 1024;
const NOTHING_KNOWN = { opaque: false, gray: false };
const RADIUS = integer(0, LARGEST_RADIUS, 'How far the function samples.');

/**
 * Small windows are bound by their loads, which two rows share. On an H100 at 8K, the mean of 5×5 takes 0.57 ms with a
 * radius that is a uniform, 0.34 with one that is written out, 0.28 with two rows as well, and 0.93 with four.
 */
function rowsPerThread(writtenRadius: number | undefined): number {
  return writtenRadius !== undefined && writtenRadius <= 2 ? 2 : 1;
}

/** A step that fuses with those round it or, for a function that samples its neighbours, a pass of its own. */
export function applyPixelProgram(image: ImageNode, program: PixelProgram, call: TwinCall<ParameterValues>): ImageNode {
  const { module, wgsl, neighborhood } = program;
  const { name, parameters } = call;
  const { width, height, format } = image.type;
  const bindings: Bindings = {
    kiln_size: [width, height],
    ...Object.fromEntries(program.parameters.map((parameter, i) => [`kiln_${i}`, parameters[parameter.name]])),
  };
  if (!neighborhood) {
    const cpu = (): SpanCall => ({ entry: twinEntry(call, image.type), perSpan: true });
    return pointwiseNode(image, { name, wgsl, bindings, userModule: module, cost: PIXEL_COST, cpu }, NOTHING_KNOWN);
  }

  const { radius: reach, border } = neighborhood;
  const radius = typeof reach === 'number' ? reach : parseParameter(name, reach, RADIUS, parameters[reach]);
  const writtenRadius = typeof reach === 'number' ? reach : undefined;
  const rows = rowsPerThread(writtenRadius);
  const constants = { WRITTEN_RADIUS: writtenRadius ?? -1, ROWS: rows };
  const shader = { label: name, modules: [neighborsWgsl, wgsl], constants, userModules: [module] };
  return defineFilter<{ border: Border }>({
    name,
    radius: () => radius,
    cost: () => PIXEL_COST + 4 * Math.min(MOST_TAPS, (2 * radius + 1) ** 2),
    gpu: (pass, { source }) => dispatchQuads(pass, shader, { ...bindings, kiln_radius: radius, source }, rows),
    cpu(views, tile, { source }) {
      const entry = twinEntry(call, image.type, { region: tile.regionOf(source), format, radius });
      return { entry, args: { source: views.source }, perSpan: true };
    },
  })(image, { border });
}
