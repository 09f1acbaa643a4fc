import { PIXEL_FORMATS } from '../../../core/pixels.js';
import { type BufferNode, type ImageNode, Input, pointwiseNode, wholeNodes } from '../../../graph/nodes.js';
import scaleExactlyWgsl from '../../../kernel-kit/math/scale-exactly.wgsl';
import runningTotalsWgsl from '../../../kernel-kit/workgroup/running-totals.wgsl';
import { ARRAY_LINE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { levelCount } from '../count/histogram.js';
import equalizeWgsl from './equalize.wgsl';
import equalizeMapWgsl from './equalize-map.wgsl';

/** Fills the map of a channel that has nothing to spread out, and is to be left as it is. */
const UNMAPPED = -1;

const mapShader = defineShader('equalize map', (levels: number) => [
  workgroup(ARRAY_LINE),
  constants({ LEVELS: levels, UNMAPPED }),
  runningTotalsWgsl,
  scaleExactlyWgsl,
  equalizeMapWgsl,
]);

/** Turns counts, with a bin for each of `levels`, into an f32 for each level. `stretches` picks OpenCV's method. */
export function equalizationMap(histogram: BufferNode, levels: number, stretches: boolean): BufferNode {
  const channels = histogram.type.byteLength / (4 * levels);
  const counts = new Input(histogram);
  const [map] = wholeNodes([histogram.type], {
    name: 'equalize map',
    inputs: [counts],
    cost: 32,
    gpu(pass) {
      pass.dispatch(mapShader(levels), { workgroups: [channels] }, { counts, map: pass.outputs[0], stretches });
    },
    cpu: (pass) =>
      pass.run(channels, 0, (task, channel) => {
        const part = (bytes: Uint8Array): Uint8Array =>
          bytes.subarray(4 * levels * channel, 4 * levels * (channel + 1));
        const [to, from] = [task.write(part(pass.outputs[0])), task.read(part(pass.input(counts)))];
        task.call('equalizeMap', to, from, levels, +stretches, UNMAPPED);
      }),
  });
  return map;
}

/** Maps red, green and blue each by its own part of the map or, `byLuma`, shifts all three as luma's map does. */
export function applyLevelMap(image: ImageNode, name: string, levelMap: BufferNode, byLuma: boolean): ImageNode {
  const format = PIXEL_FORMATS.indexOf(image.type.format);
  const settings = constants({ FORMAT: format, LEVELS: levelCount(image.type.format), BY_LUMA: byLuma, UNMAPPED });
  const map = new Input(levelMap);
  return pointwiseNode(image, {
    name,
    wgsl: `${settings}\n${equalizeWgsl}`,
    bindings: { map },
    inputs: [map],
    isolated: true,
    perChannel: !byLuma,
    cost: 12,
    cpu: (tile) => ({ entry: byLuma ? 'equalizeLuma' : 'equalizeChannels', args: [tile.input(map), format, UNMAPPED] }),
  });
}
