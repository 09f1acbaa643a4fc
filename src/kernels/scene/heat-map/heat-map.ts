import { viewAs } from '../../../core/memory.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import type { ArrayNodes } from '../../../kernel-kit/array/array.js';
import { imageOutput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { reduceArray } from '../../array/reduce/reduce.js';
import type { TileGrid } from '../binning/binning.js';
import { opaquePicture, packVectors } from '../pictures.js';
import heatMapWgsl from './heat-map.wgsl';

/** Evenly spaced from an empty tile to the fullest, and ever brighter. */
const RAMP = [
  [5, 5, 20],
  [89, 26, 140],
  [230, 77, 51],
  [255, 242, 153],
];
const stops = packVectors(RAMP).map((level) => level / 255);

const heatMapShader = defineShader('heat map', () => [
  workgroup(IMAGE_TILE),
  constants({ STOPS: RAMP.length }),
  pixelsWgsl,
  imageOutput('result', 'u8'),
  heatMapWgsl,
]);

export function drawHeatMap(tileCounts: ArrayNodes, { size, tileSize, columns, rows }: TileGrid): ImageNode {
  const [width, height] = size;
  const [counts, largest] = [new Input(tileCounts.elements), new Input(reduceArray(tileCounts, 'max').elements)];
  const [image] = wholeNodes([opaquePicture({ width, height })], {
    name: 'heat_map',
    inputs: [counts, largest],
    cost: 8,
    gpu(pass) {
      const { result } = pass;
      const bindings = { counts, largest, tileSize, columns, ramp: { stops }, result };
      pass.dispatch(heatMapShader(), threadPerQuad(result.region), bindings);
    },
    cpu: (pass) =>
      pass.run(rows, width * height, (task, row) => {
        const pixels = pass.outputs[0].subarray(4 * width * tileSize * row, 4 * width * tileSize * (row + 1));
        const own = task.read(pass.input(counts).subarray(4 * columns * row, 4 * columns * (row + 1)));
        const [most] = viewAs(Uint32Array, pass.input(largest));
        const lines = pixels.length / 4 / width;
        task.call('heatMap', task.write(pixels), width, lines, own, tileSize, most, task.read(stops), RAMP.length);
      }),
  });
  return image;
}
