import { KilnError } from '../../../core/errors.js';
import { areaOf, wholeOf } from '../../../core/region.js';
import { DeviceBuffer, DeviceImage, type Surface } from '../../../graph/gpu-pass.js';
import { ANY_CHANNELS, type ImageNode, Input, type Node, type ResultNode, wholeNodes } from '../../../graph/nodes.js';
import { bufferOf, type ValueType } from '../../../graph/types.js';
import { splitLastRun } from '../../../kernel-kit/fusion/fuse.js';
import { Run } from '../../../kernel-kit/fusion/run.js';
import { IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import { FUSED_NAME_JOINT } from '../../../plan/report.js';
import { convertFormat } from '../../color/convert.js';
import { Axis } from '../../geometry/resample/axis.js';
import { resample } from '../../geometry/resample/resample.js';
import drawWgsl from './draw.wgsl';
import fitAheadWgsl from './fit-ahead.wgsl';
import fittedAheadWgsl from './fitted-ahead.wgsl';
import fittingWgsl from './fitting.wgsl';
import { isOneToOne, type Placement } from './placement.js';
import { fitsAhead } from './tuning.js';

const ONE_PIXEL = wholeOf({ width: 1, height: 1 });

/** Where a render pass draws. */
export interface RenderTarget {
  readonly surface: Surface;
  readonly format: GPUTextureFormat;
  /** The device, in words. */
  readonly card: string;
  /** The most bytes that the pass may read. */
  readonly room: number;
}

/** A render pass, for the GPU backend alone. Its node has no value: computing it draws. */
export function drawOn(target: RenderTarget, image: ImageNode, placement: Placement): Node {
  const direct = renderPass(target, image, placement);
  const bytes = direct.kernel.inputs.reduce((total, { node }) => total + deviceBytes(node.type), 0);
  if (bytes <= target.room) return direct;
  // A render pass cannot run in tiles, but the fitting can.
  const { covered } = placement;
  const small = fitted(image, { ...placement, covered: areaOf(covered) > 0 ? covered : ONE_PIXEL });
  return renderPass(target, small, { covered, origin: [0, 0], stride: [1, 1], box: [1, 1] });
}

function deviceBytes(type: ValueType): number {
  return type.kind === 'image' ? new DeviceImage('', wholeOf(type), type).byteLength : type.byteLength;
}

function renderPass({ surface, format, card }: RenderTarget, image: ImageNode, placement: Placement): ResultNode {
  const [stored, nodes] = splitLastRun(image);
  const run = new Run(nodes);
  const source = new Input(stored, { accepts: ANY_CHANNELS });
  const { covered, ...mapping } = placement;
  const frame = { coveredOrigin: [covered.x, covered.y], coveredSize: [covered.width, covered.height] } as const;
  return wholeNodes([bufferOf(0)], {
    name: run.name ? `${run.name}${FUSED_NAME_JOINT}draw` : 'draw',
    inputs: [source, ...run.inputs],
    cost: 8 + 4 * run.steps.length,
    gpu(pass) {
      const { wgsl, userModules } = run;
      const bindings = { source, placement: mapping, ...frame, ...run.bindings };
      if (!fitsAhead(card, placement)) {
        pass.draw(
          { label: 'draw', modules: [drawWgsl, fittingWgsl, wgsl], userModules, drawsTo: format },
          surface,
          bindings,
        );
        return;
      }
      const shown = new DeviceBuffer('the fitted image', 4 * areaOf(covered));
      const fit = { label: 'fit', modules: [fitAheadWgsl, wgsl], workgroup: IMAGE_TILE, userModules };
      pass.dispatch(fit, { threads: frame.coveredSize }, { shown, ...bindings });
      pass.draw({ label: 'draw fitted', modules: [drawWgsl, fittedAheadWgsl], drawsTo: format }, surface, {
        shown,
        ...frame,
      });
    },
    cpu: () =>
      Promise.reject(new KilnError('needs-gpu', 'draw: the GPU has gone, and the CPU backend needs a new canvas')),
  })[0];
}

/** The render pass's twin: the covered part of the canvas, which must not be empty, as an image with straight alpha. */
export function fitted(image: ImageNode, placement: Placement): ImageNode {
  const { width, height, opaque } = image.type;
  const levels = convertFormat(image, 'u8');
  if (isOneToOne(placement, image.type)) return levels;
  const across = boxAxis(placement, 0, width, placement.covered.width);
  const down = boxAxis(placement, 1, height, placement.covered.height);
  return resample(levels, across, down, {
    name: 'fit',
    format: 'u8',
    opaque,
    premultiplies: !opaque,
    unpremultiplies: !opaque,
  });
}

function boxAxis(placement: Placement, axis: 0 | 1, sourceSize: number, size: number): Axis {
  const [origin, stride, box] = [placement.origin[axis], placement.stride[axis], placement.box[axis]];
  return Axis.of(`draw ${origin} ${stride} ${box}`, sourceSize, size, 'clamp', (index) => {
    const centre = Math.min(sourceSize, Math.max(0, origin + (index + 0.5) * stride));
    const [low, high] = [Math.max(0, centre - box / 2), Math.min(sourceSize, centre + box / 2)];
    const start = Math.floor(low);
    const shareOf = (pixel: number): number => (Math.min(high, pixel + 1) - Math.max(low, pixel)) / (high - low);
    return { start, weights: Array.from({ length: Math.ceil(high) - start }, (_, i) => shareOf(start + i)) };
  });
}
