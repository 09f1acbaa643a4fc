import { roundUp } from '../../../core/memory.js';
import { PIXEL_FORMATS, type PixelFormat } from '../../../core/pixels.js';
import { areaOf, type Size } from '../../../core/region.js';
import { quadsIn } from '../../../graph/gpu-pass.js';
import { type BufferNode, foldNode, type ImageNode, Input, pointwiseNode, sameRegion } from '../../../graph/nodes.js';
import { bufferOf } from '../../../graph/types.js';
import levelsWgsl from '../../../kernel-kit/color/levels.wgsl';
import lumaWgsl from '../../../kernel-kit/color/luma.wgsl';
import { imageInput, pixelsWgsl } from '../../../kernel-kit/image/image.js';
import scaleExactlyWgsl from '../../../kernel-kit/math/scale-exactly.wgsl';
import runningTotalsWgsl from '../../../kernel-kit/workgroup/running-totals.wgsl';
import { type WorkgroupShape, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { constants, defineShader } from '../../../wgsl/shader.js';
import { deriveFromCounts } from '../count/from-counts.js';
import { addCounts, levelCount } from '../count/histogram.js';
import blendMapsWgsl from './blend-maps.wgsl';
import countTilesWgsl from './count-tiles.wgsl';
import tileMapsWgsl from './tile-maps.wgsl';

const BINS = 256;

/** A warp reads 512 bytes of a row, and few threads idle at the end of a tile's row. */
const COUNTING_SHAPE: WorkgroupShape = [32, 8];
/** On an H200 at 8K, counting takes 0.053 ms with this many, 0.058 with three times as many, and 0.063 with four. */
const QUADS_PER_WORKGROUP = 1920;

/** How an image is cut up: `across` by `down` tiles, each of this size. */
interface TileGrid extends Size {
  readonly across: number;
  readonly down: number;
}

const countShader = defineShader('clahe counts', (image: { format: PixelFormat; opaque: boolean }) => [
  workgroup(COUNTING_SHAPE),
  constants({ BINS, OPAQUE: image.opaque }),
  pixelsWgsl,
  levelsWgsl,
  imageInput('source', image.format),
  countTilesWgsl,
]);

const mapShader = defineShader('clahe maps', (levels: number) => [
  workgroup([BINS, 1]),
  constants({ BINS, LEVELS: levels }),
  runningTotalsWgsl,
  scaleExactlyWgsl,
  tileMapsWgsl,
]);

/** OpenCV's contrast-limited adaptive equalisation, on luma. A `clip` of 0 sets no limit. */
export function applyClahe(image: ImageNode, clip: number, across: number, down: number): ImageNode {
  const { width, height, format } = image.type;
  // Where either side does not divide, OpenCV extends both.
  const extra = Number(width % across > 0 || height % down > 0);
  const tiles = { across, down, width: Math.floor(width / across) + extra, height: Math.floor(height / down) + extra };
  const maps = tileMaps(countTiles(image, tiles), tiles, levelCount(format), Math.min(clip || BINS, BINS));
  return blendMaps(image, maps, tiles);
}

/** A histogram of luma for each tile, row by row. */
function countTiles(image: ImageNode, tiles: TileGrid): BufferNode {
  const { width, height, format, opaque } = image.type;
  const { across, down } = tiles;
  const source = new Input(image, sameRegion);
  return foldNode(bufferOf(4 * BINS * across * down), {
    name: 'clahe counts',
    inputs: [source],
    cost: 6,
    gpu(pass) {
      const [counts] = pass.outputs;
      const bandRows = roundUp(QUADS_PER_WORKGROUP / quadsIn(tiles.width), COUNTING_SHAPE[1]);
      const grid = { imageSize: [width, height], tileSize: [tiles.width, tiles.height], across, down, bandRows };
      const workgroups = [across * down, Math.ceil(tiles.height / bandRows)] as const;
      pass.clear(counts);
      pass.dispatch(countShader({ format, opaque }), { workgroups }, { source, counts, grid });
    },
    cpu(tile) {
      const grid = tile.read(Int32Array.of(width, height, tiles.width, tiles.height, across, down));
      tile.call('claheCount', tile.output, tile.input(source), grid, tile.scratch(20 * tile.region.width + 64));
    },
    merge: addCounts,
  });
}

/**
 * For each tile and bin, the new level by that tile's map and by those to its right, below it, and both. A pixel then
 * finds all four with one lookup. Levels are bytes or, for deeper images, 16 bits.
 */
function tileMaps(counts: BufferNode, tiles: TileGrid, levels: number, clip: number): BufferNode {
  const { across, down } = tiles;
  const area = areaOf(tiles);
  const limits = { clip, area, ofArea: Math.floor((clip * area) / BINS) };
  return deriveFromCounts(counts, {
    name: 'clahe maps',
    byteLength: counts.type.byteLength * (levels === BINS ? 1 : 2),
    gpu: { shader: () => mapShader(levels), workgroups: across * down, uniforms: { tiles: [across, down], limits } },
    cpu: { entry: 'claheMaps', args: [across, down, levels, clip] },
  });
}

function blendMaps(image: ImageNode, tileMaps: BufferNode, { across, down, width, height }: TileGrid): ImageNode {
  const format = PIXEL_FORMATS.indexOf(image.type.format);
  const maps = new Input(tileMaps);
  return pointwiseNode(image, {
    name: 'clahe',
    wgsl: [constants({ BINS, FORMAT: format }), lumaWgsl, blendMapsWgsl].join('\n'),
    bindings: { maps, grid: { tilesPerPixel: [1 / width, 1 / height], lastTile: [across - 1, down - 1], across } },
    inputs: [maps],
    isolated: true,
    cost: 16,
    cpu: (tile) => ({ entry: 'claheBlend', args: [tile.input(maps), format, across, down, 1 / width, 1 / height] }),
  });
}
