import type { Border } from '../../core/border.js';
import { integer, parseParameter } from '../../core/parameters.js';
import type { PixelFormat } from '../../core/pixels.js';
import { grow } from '../../core/region.js';
import { SPAN_PIXELS } from '../../graph/cpu-pass.js';
import type { Bindings } from '../../graph/gpu-pass.js';
import { type ImageNode, Input, pointwiseNode, tileNode } from '../../graph/nodes.js';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../../kernel-kit/image/image.js';
import { IMAGE_TILE, workgroup } from '../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../wgsl/shader.js';
import neighborsWgsl from './neighbors.wgsl';
import type { ParameterValue } from './pixel-parameters.js';
import { LARGEST_RADIUS, type PixelProgram } from './pixel-program.js';
import { type TwinCall, twinEntry } from './twin.js';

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

const neighborsShader = defineShader(
  'neighbors',
  (variant: { wgsl: string; format: PixelFormat; border: Border; writtenRadius: number | undefined }) => [
    workgroup(IMAGE_TILE),
    constants({ WRITTEN_RADIUS: variant.writtenRadius ?? -1, ROWS: rowsPerThread(variant.writtenRadius) }),
    pixelsWgsl,
    imageInput('source', variant.format, variant.border),
    imageOutput('result', variant.format),
    variant.wgsl,
    neighborsWgsl,
  ],
);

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
    const cpu = () => ({ entry: twinEntry(call, image.type), args: [] });
    return pointwiseNode(image, { name, wgsl, bindings, userModule: module, cost: PIXEL_COST, cpu }, NOTHING_KNOWN);
  }

  const { radius: reach, border } = neighborhood;
  const radius = typeof reach === 'number' ? reach : parseParameter(name, reach, RADIUS, parameters[reach]);
  const source = new Input(image, (region) => grow(region, radius), border);
  return tileNode(
    { ...image.type, ...NOTHING_KNOWN },
    {
      name,
      inputs: [source],
      cost: PIXEL_COST + 4 * Math.min(MOST_TAPS, (2 * radius + 1) ** 2),
      gpu(pass) {
        const writtenRadius = typeof reach === 'number' ? reach : undefined;
        const shader = {
          ...neighborsShader({ wgsl, format, border, writtenRadius }),
          label: name,
          userModules: [module],
        };
        const { result } = pass;
        const grid = threadPerQuad(result.region, rowsPerThread(writtenRadius));
        pass.dispatch(shader, grid, { ...bindings, kiln_radius: radius, source, result });
      },
      cpu(tile) {
        const entry = twinEntry(call, image.type, { region: tile.regionOf(source), format, radius });
        const span = tile.scratch(16 * SPAN_PIXELS);
        tile.callForSpans(tile.region, [
          { entry: 'loadSpan', args: [span, tile.input(source)] },
          { entry, args: [span, tile.input(source)] },
          { entry: 'storeSpan', args: [span, tile.output] },
        ]);
      },
    },
  );
}
