import type { KilnArray } from '../api/array/array.js';
import { arrayOf, KilnImage } from '../api/image/image.js';
import { integer } from '../core/parameters.js';
import { reduceArray } from '../kernels/array/reduce/reduce.js';
import { binParticles, tileGrid } from '../kernels/scene/binning/binning.js';
import { drawHeatMap } from '../kernels/scene/heat-map/heat-map.js';
import type { ParticleNodes } from '../kernels/scene/particles/layout.js';
import type { Session } from '../runtime/session.js';
import { parsePictureOptions } from './parameters.js';

/** The picture that `Particles.bin` cuts into tiles. */
export interface BinOptions {
  width: number;
  height: number;
  /** A tile's side in pixels; by default 32. The last column and row may be cut short. */
  tileSize?: number;
}

/** Lazy results about tiles, which are numbered row by row. A particle at NaN or off the picture is in none. */
export interface TileBins {
  readonly columns: number;
  readonly rows: number;
  /** How many particles each tile has. */
  readonly counts: KilnArray<'u32'>;
  /** Where each tile's list starts in `indices`. */
  readonly offsets: KilnArray<'u32'>;
  /** The tiles' lists of particle numbers, one after another. Each list ascends. */
  readonly indices: KilnArray<'u32'>;
  /** The picture, with each tile coloured by its count: near black for none, and pale yellow for the most. */
  readonly heatMap: KilnImage;
}

const BIN_OPTIONS = { tileSize: integer(1, 65535).default(32) };

export function binsOf(session: Session, particles: ParticleNodes, options: unknown): TileBins {
  const { tileSize, ...size } = parsePictureOptions(session, 'bin', BIN_OPTIONS, options);
  const grid = tileGrid(size, tileSize);
  const { counts, offsets, order } = binParticles(particles, grid);
  return {
    columns: grid.columns,
    rows: grid.rows,
    counts: arrayOf(session, counts),
    offsets: arrayOf(session, offsets),
    indices: arrayOf(session, { ...order, count: reduceArray(counts, 'sum').elements }),
    heatMap: new KilnImage(session, drawHeatMap(counts, grid)),
  };
}
