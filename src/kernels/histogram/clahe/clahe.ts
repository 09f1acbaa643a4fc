import { CLAHE_BINS } from '../../../core/abi.js';
import { roundUp } from '../../../core/memory.js';
import { areaOf, type Size } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { ANY_CHANNELS, type BufferNode, foldNode, type ImageNode, Input, sameRegion } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import type { ShaderSpec, WorkgroupShape } from '../../../wgsl/shader.js';
import { deriveFromCounts } from '../count/from-counts.js';
import { addCounts, levelCount } from '../count/histogram.js';
import blendMapsWgsl from './blend-maps.wgsl';
import countTilesWgsl from './count-tiles.wgsl';
import tileMapsWgsl from './tile-maps.wgsl';

/** A warp reads 512 bytes of a row, and few threads idle at the end of a tile's row. */
const COUNTING_SHAPE: WorkgroupShape = [32, 8];
/** On an H200 at 8K, counting takes 0.053 ms with this many, 0.058 with three times as many, and 0.063 with four. */
const QUADS_PER_WORKGROUP = 1920;

/** How an image is cut up: `across` by `down` tiles, each of this size. */
interface ClaheTiles extends Size {
  readonly across: number;
  readonly down: number;
}

/** OpenCV's contrast-limited adaptive equalisation, on luma. A `clip` of 0 sets no limit. */
export function applyClahe(image: ImageNode, clip: number, across: number, down: number): ImageNode {
  const { width, height, format } = image.type;
  // Where either side does not divide, OpenCV extends both.
  const extra = Number(width % across > 0 || height % down > 0);
  const tiles = { across, down, width: Math.floor(width / across) + extra, height: Math.floor(height / down) + extra };
  const maps = tileMaps(countTiles(image, tiles), tiles, levelCount(format), Math.min(clip || CLAHE_BINS, CLAHE_BINS));
  return blendMaps(image, { maps, across, down, tilesPerColumn: 1 / tiles.width, tilesPerRow: 1 / tiles.height });
}

/** A histogram of luma for each tile, row by row. */
function countTiles(image: ImageNode, tiles: ClaheTiles): BufferNode {
  const { width, height, opaque } = image.type;
  const { across, down } = tiles;
  const source = new Input(image, { needs: sameRegion, accepts: ANY_CHANNELS });
  const grid = { imageSize: [width, height], tileSize: [tiles.width, tiles.height], across, down };
  return foldNode(bufferOf(4 * CLAHE_BINS * across * down), {
    name: 'clahe counts',
    inputs: [source],
    cost: 6,
    gpu(pass) {
      const [counts] = pass.outputs;
      const bandRows = roundUp(QUADS_PER_WORKGROUP / quadsIn(tiles.width), COUNTING_SHAPE[1]);
      const workgroups = [across * down, Math.ceil(tiles.height / bandRows)] as const;
      pass.clear(counts);
      const shader = {
        label: 'clahe counts',
        modules: [countTilesWgsl],
        workgroup: COUNTING_SHAPE,
        constants: { OPAQUE: opaque },
      };
      pass.dispatch(shader, { workgroups }, { source, counts, grid, bandRows });
    },
    cpu(tile) {
      const spare = tile.scratch(20 * tile.region.width + 64);
      tile.call(wasm.claheCount({ counts: tile.summary, source: tile.view(source), grid, spare }));
    },
    merge: addCounts,
  });
}

/**
 * For each tile and bin, the new level by that tile's map and by those to its right, below it, and both. A pixel then
 * finds all four with one lookup. Levels are bytes or, for deeper images, 16 bits.
 */
function tileMaps(counts: BufferNode, tiles: ClaheTiles, levels: number, clip: number): BufferNode {
  const { across, down } = tiles;
  const area = areaOf(tiles);
  const limits = { clip, area, ofArea: Math.floor((clip * area) / CLAHE_BINS) };
  const shader: ShaderSpec = {
    label: 'clahe maps',
    modules: [tileMapsWgsl],
    workgroup: [CLAHE_BINS, 1],
    constants: { LEVELS: levels },
  };
  return deriveFromCounts(counts, {
    name: 'clahe maps',
    byteLength: counts.type.byteLength * (levels === CLAHE_BINS ? 1 : 2),
    gpu: { shader, workgroups: across * down, uniforms: { tiles: [across, down], limits } },
    cpu: ({ result, counts }) => wasm.claheMaps({ maps: result, counts, across, down, levels, clip }),
  });
}

const blendMaps = definePointwise<{
  maps: BufferNode;
  across: number;
  down: number;
  tilesPerColumn: number;
  tilesPerRow: number;
}>({
  name: 'clahe',
  wgsl: blendMapsWgsl,
  cpu: wasm.claheBlend,
  isolated: true,
  keepsAlpha: true,
  keepsGray: true,
  cost: 16,
});
