import { roundUp } from '../../../core/memory.js';
import { areaOf, boundsOf, intersect, type Region, type Size, wholeOf } from '../../../core/region.js';
import type { Patch } from '../../../formats/gif/patches.js';
import * as wasm from '../../../generated/entries.js';
import { Table } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, sameRegion, sourceNode, tileNode } from '../../../graph/nodes.js';
import { planeOf, rgbaOf } from '../../../graph/types.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import patchWgsl from './patch.wgsl';

/** What a patch is drawn on: an earlier frame, of which one rectangle may be cleared first. */
export interface Backdrop {
  readonly image: ImageNode;
  readonly cleared?: Region;
}

/** On the CPU, starting a copy takes about as long as moving this many pixels. */
const PIXELS_WORTH_A_COPY = 256;

const NOWHERE: Region = { x: 0, y: 0, width: 0, height: 0 };

/** Whether nothing that lies below can show. */
export function hidesCanvas(patch: Patch, canvas: Size): boolean {
  return patch.opaque && areaOf(patch.region) === areaOf(canvas);
}

/** The canvas with a patch drawn on it. Without a backdrop, it starts transparent. */
export function drawPatch(canvas: Size, backdrop: Backdrop | undefined, patch: Patch): ImageNode {
  const { region: drawn, palette } = patch;
  const hidesAll = hidesCanvas(patch, canvas);
  const below = backdrop && !hidesAll ? new Input(backdrop.image, { needs: sameRegion }) : undefined;
  const cleared = below ? (backdrop?.cleared ?? NOWHERE) : wholeOf(canvas);
  const needs = ({ x, y, width, height }: Region): Region => ({
    x: x - drawn.x,
    y: y - drawn.y,
    width: roundUp(width, 16),
    height,
  });
  const indices = new Input(indexPlane(patch), { needs, accepts: [1] });
  const staysOpaque = below?.node.type.opaque === true && areaOf(cleared) === 0;
  const touched = [drawn, cleared].filter((region) => areaOf(region) > 0);
  return tileNode(rgbaOf(canvas, 'u8', { opaque: hidesAll || staysOpaque }), {
    name: 'patch',
    inputs: below ? [below, indices] : [indices],
    cost: 1,
    changes: below && (touched.length > 0 ? [widened(boundsOf(touched), canvas)] : []),
    gpu(pass) {
      dispatchQuads(
        pass,
        { label: 'patch', modules: [patchWgsl] },
        {
          // With nothing below, all of it counts as cleared, so any image can fill the binding.
          below: below ?? indices,
          indices,
          palette: new Table(palette),
          cleared: fieldsOf(cleared),
          drawn: fieldsOf(drawn),
        },
      );
    },
    cpu(tile) {
      const { result } = tile;
      if (below) tile.call(wasm.patchCopy({ result, below: tile.view(below) }));
      if (!hidesAll) tile.call(wasm.patchClear({ result, ...intersect(cleared, tile.region) }));
      const part = intersect(drawn, tile.region);
      const [column, row] = [part.x - drawn.x, part.y - drawn.y];
      tile.call(
        wasm.patchDraw({ result, ...part, indices: tile.view(indices), column, row, palette: tile.read(palette) }),
      );
    },
  });
}

/** It takes in the rows' padding, so that they move in one copy. No image may be empty. */
function indexPlane({ region, indices }: Patch): ImageNode {
  if (indices.length === 0) return sourceNode(planeOf({ width: 1, height: 1 }, 'u8'), new Uint8Array(1));
  return sourceNode(planeOf({ width: indices.length / region.height, height: region.height }, 'u8'), indices);
}

/** Whole rows of whole quads move in one copy, where parts of rows take one each. */
function widened(region: Region, { width }: Size): Region {
  return width % 4 === 0 && width - region.width <= PIXELS_WORTH_A_COPY ? { ...region, x: 0, width } : region;
}

function fieldsOf({ x, y, width, height }: Region): number[] {
  return [x, y, width, height];
}
