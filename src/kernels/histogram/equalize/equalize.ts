import * as wasm from '../../../generated/entries.js';
import { type BufferNode, type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { ARRAY_LINE } from '../../../kernel-kit/workgroup/workgroups.js';
import equalizeWgsl from './equalize.wgsl';
import equalizeMapWgsl from './equalize-map.wgsl';

/** Turns counts, with a bin for each of `levels`, into an f32 for each level. `stretches` picks OpenCV's method. */
export function equalizationMap(histogram: BufferNode, levels: number, stretches: boolean): BufferNode {
  const channels = histogram.type.byteLength / (4 * levels);
  const counts = new Input(histogram);
  const [map] = wholeNodes([histogram.type], {
    name: 'equalize map',
    inputs: [counts],
    cost: 32,
    gpu(pass) {
      const shader = {
        label: 'equalize map',
        modules: [equalizeMapWgsl],
        workgroup: ARRAY_LINE,
        constants: { LEVELS: levels },
      };
      pass.dispatch(shader, { exactly: [channels, 1, 1] }, { counts, map: pass.outputs[0], stretches });
    },
    cpu: (pass) =>
      pass.run(channels, 0, (task, channel) => {
        const part = (bytes: Uint8Array): Uint8Array =>
          bytes.subarray(4 * levels * channel, 4 * levels * (channel + 1));
        const [to, from] = [task.write(part(pass.outputs[0])), task.read(part(pass.input(counts)))];
        task.call(wasm.equalizeMap({ map: to, counts: from, levels, stretches }));
      }),
  });
  return map;
}

const MAPPING = { name: 'equalize', wgsl: equalizeWgsl, isolated: true, cost: 12 };

const mapChannels = definePointwise<{ map: BufferNode; isOwn: boolean }>({
  ...MAPPING,
  constants: { BY_LUMA: false },
  cpu: wasm.equalizeChannels,
  perChannel: true,
  result: ({ gray }, { isOwn }) => ({ gray: gray && isOwn }),
});

const mapLuma = definePointwise<{ map: BufferNode }>({
  ...MAPPING,
  constants: { BY_LUMA: true },
  cpu: wasm.equalizeLuma,
  keepsAlpha: true,
  keepsGray: true,
  byColorAlone: true,
});

/**
 * Maps red, green and blue each by its own part of the map or, `byLuma`, shifts all three as luma's map does. `isOwn`
 * says that the map was made from this image alone: only then does it have three equal parts for a grey one.
 */
export function applyLevelMap(image: ImageNode, map: BufferNode, byLuma: boolean, isOwn = true): ImageNode {
  return byLuma ? mapLuma(image, { map }) : mapChannels(image, { map, isOwn });
}
