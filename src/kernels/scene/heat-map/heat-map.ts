import { viewAs } from '../../../core/memory.js';
import * as wasm from '../../../generated/entries.js';
import { type ImageNode, Input, wholeNodes } from '../../../graph/nodes.js';
import { rgbaOf } from '../../../graph/types.js';
import type { ArrayNodes } from '../../../kernel-kit/array/array.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import { reduceArray } from '../../array/reduce/reduce.js';
import type { TileGrid } from '../binning/binning.js';
import heatMapWgsl from './heat-map.wgsl';

/** Evenly spaced from an empty tile to the fullest, and ever brighter. */
const RAMP = [
  [5, 5, 20],
  [89, 26, 140],
  [230, 77, 51],
  [255, 242, 153],
];
const stops = Float32Array.from(
  RAMP.flatMap((color) => [...color, 0]),
  (level) => level / 255,
);

const HEAT_MAP_SHADER = { label: 'heat map', modules: [heatMapWgsl], constants: { STOPS: RAMP.length } };

export function drawHeatMap(tileCounts: ArrayNodes, { size, tileSize, columns, rows }: TileGrid): ImageNode {
  const [width, height] = size;
  const [counts, largest] = [new Input(tileCounts.elements), new Input(reduceArray(tileCounts, 'max').elements)];
  const [image] = wholeNodes([rgbaOf({ width, height }, 'u8', { opaque: true })], {
    name: 'heat_map',
    inputs: [counts, largest],
    cost: 8,
    gpu: (pass) => dispatchQuads(pass, HEAT_MAP_SHADER, { counts, largest, tileSize, columns, ramp: { stops } }),
    cpu: (pass) =>
      pass.run(rows, width * height, (task, row) => {
        const pixels = pass.outputs[0].subarray(4 * width * tileSize * row, 4 * width * tileSize * (row + 1));
        const own = task.read(pass.input(counts).subarray(4 * columns * row, 4 * columns * (row + 1)));
        const [most] = viewAs(Uint32Array, pass.input(largest));
        const strip = { result: task.write(pixels), width, height: pixels.length / 4 / width, counts: own };
        task.call(wasm.heatMap({ ...strip, tileSize, largest: most, stops: task.read(stops), stopCount: RAMP.length }));
      }),
  });
  return image;
}
