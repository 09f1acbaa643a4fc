// The quantiser, which serves GIF, PNG and `mainColors`. The backend counts an image's colours in cells, the host
// clusters the cells, and the backend moves each centre to the mean of its pixels, which makes a flat colour exact.
// Distances are in 8-bit levels.
import { OPAQUE_ALPHA } from '../../core/abi.js';
import { allocateBytes, viewAs } from '../../core/memory.js';
import type { ImageNode, Node } from '../../graph/nodes.js';
import { hostBytes } from '../../graph/types.js';
import { CLUSTER_FIELDS, countCells, Palette, sumClusters } from '../../kernels/color/palette/palette.js';
import type { Compute } from '../../runtime/session.js';
import { clusterCells } from './clusters.js';

export interface Quantizing {
  /** The most colours, beside clear. */
  readonly count: number;
  /** Pixels are opaque from half their alpha up, and otherwise clear. */
  readonly solid: boolean;
  /** From 0 to 10. */
  readonly effort?: number;
}

export interface Quantized {
  /** It is empty where every pixel is clear. */
  readonly palette: Palette;
  /** How many pixels each colour stands for. */
  readonly counts: ReadonlyMap<number, number>;
}

export const USUAL_EFFORT = 5;

export async function computeBytes(compute: Compute, node: Node): Promise<Uint8Array> {
  const into = allocateBytes(hostBytes(node.type));
  await compute([{ node, into }]);
  return into;
}

/** The image is `u8`. It is read twice or more. */
export async function quantize(
  compute: Compute,
  image: ImageNode,
  { count, solid, effort = USUAL_EFFORT }: Quantizing,
): Promise<Quantized> {
  const centres = clusterCells(
    viewAs(Uint32Array, await computeBytes(compute, countCells(image, solid))),
    count,
    effort,
  );
  let palette = new Palette(
    Array.from({ length: centres.length / 4 }, (_, i) => colorOf(centres.subarray(4 * i, 4 * i + 4))),
    solid,
  );
  const counts = new Map<number, number>();
  for (let round = 0; round <= effort / 4 && centres.length > 0; round++) {
    const sums = viewAs(Int32Array, await computeBytes(compute, sumClusters(image, palette)));
    counts.clear();
    for (const entry of palette.colors.keys()) {
      const [gaps, pixels] = [sums.subarray(CLUSTER_FIELDS * entry), sums[CLUSTER_FIELDS * entry + 4]];
      if (pixels === 0) continue;
      const color = colorOf([0, 1, 2, 3].map((axis) => palette.points[4 * entry + axis] + gaps[axis] / pixels));
      counts.set(color, pixels + (counts.get(color) ?? 0));
    }
    palette = new Palette(counts.keys(), solid);
  }
  return { palette, counts };
}

function colorOf([red, green, blue, coordinate]: Iterable<number>): number {
  const alpha = coordinate > (255 + OPAQUE_ALPHA) / 2 ? 255 : Math.min(254, Math.max(1, Math.round(coordinate)));
  const level = (weighted: number): number => Math.min(255, Math.round((weighted * 255) / alpha));
  return level(red) | (level(green) << 8) | (level(blue) << 16) | (alpha << 24);
}
