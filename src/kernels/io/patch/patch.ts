import { areaOf, clip, type Region, type Size, wholeOf } from '../../../core/region.js';
import type { Patch } from '../../../formats/gif/patches.js';
import { quadsIn, Table } from '../../../graph/gpu-pass.js';
import { type ImageNode, Input, sameRegion, sourceNode, tileNode } from '../../../graph/nodes.js';
import type { ImageType } from '../../../graph/types.js';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE, workgroup } from '../../../kernel-kit/workgroup/workgroups.js';
import { defineShader } from '../../../wgsl/shader.js';
import patchWgsl from './patch.wgsl';

/** What a patch is drawn on: an earlier frame, of which one rectangle may be cleared first. */
export interface Backdrop {
  readonly image: ImageNode;
  readonly cleared?: Region;
}

/** On the CPU, starting a copy takes about as long as moving this many pixels. */
const PIXELS_WORTH_A_COPY = 256;

const NOWHERE: Region = { x: 0, y: 0, width: 0, height: 0 };

const patchShader = defineShader('patch', () => [
  workgroup(IMAGE_TILE),
  pixelsWgsl,
  imageInput('below', 'u8'),
  imageInput('indices', 'u8'),
  imageOutput('result', 'u8'),
  patchWgsl,
]);

export function canvasType({ width, height }: Size, opaque = false): ImageType {
  return { kind: 'image', width, height, format: 'u8', opaque, gray: false };
}

/** Whether nothing that lies below can show. */
export function hidesCanvas(patch: Patch, canvas: Size): boolean {
  return patch.opaque && areaOf(patch.region) === areaOf(canvas);
}

/** The canvas with a patch drawn on it. Without a backdrop, it starts transparent. */
export function drawPatch(canvas: Size, backdrop: Backdrop | undefined, patch: Patch): ImageNode {
  const { region: drawn, palette } = patch;
  const hidesAll = hidesCanvas(patch, canvas);
  const below = backdrop && !hidesAll ? new Input(backdrop.image, sameRegion) : undefined;
  const cleared = below ? (backdrop?.cleared ?? NOWHERE) : wholeOf(canvas);
  const indices = new Input(indexImage(patch), ({ x, y, width, height }) => {
    const left = Math.floor((x - drawn.x) / 4);
    return { x: left, y: y - drawn.y, width: quadsIn(x + width - drawn.x) - left, height };
  });
  const staysOpaque = below?.node.type.opaque === true && areaOf(cleared) === 0;
  return tileNode(canvasType(canvas, hidesAll || staysOpaque), {
    name: 'patch',
    inputs: below ? [below, indices] : [indices],
    cost: 1,
    changes: below && widened(boundsOf(drawn, cleared), canvas),
    gpu(pass) {
      pass.dispatch(patchShader(), threadPerQuad(pass.result.region), {
        // With nothing below, all of it counts as cleared, so any image can fill the binding.
        below: below ?? indices,
        indices,
        result: pass.result,
        palette: new Table(palette),
        cleared: fieldsOf(cleared),
        drawn: fieldsOf(drawn),
      });
    },
    cpu(tile) {
      if (below) tile.call('patchCopy', tile.output, tile.input(below));
      if (!hidesAll) tile.call('patchClear', tile.output, ...fieldsOf(overlap(cleared, tile.region)));
      const part = overlap(drawn, tile.region);
      const [column, row] = [part.x - drawn.x, part.y - drawn.y];
      tile.call('patchDraw', tile.output, ...fieldsOf(part), tile.input(indices), column, row, tile.read(palette));
    },
  });
}

/** Four indices make one pixel, so a tile fetches only its own share of them. No image may be empty. */
function indexImage({ region, indices }: Patch): ImageNode {
  if (indices.length === 0) return sourceNode(canvasType({ width: 1, height: 1 }), new Uint8Array(4));
  return sourceNode(canvasType({ width: indices.length / region.height / 4, height: region.height }), indices);
}

function overlap(region: Region, tile: Region): Region {
  const part = clip({ ...region, x: region.x - tile.x, y: region.y - tile.y }, tile);
  return { ...part, x: part.x + tile.x, y: part.y + tile.y };
}

function boundsOf(first: Region, second: Region): Region {
  if (areaOf(first) === 0 || areaOf(second) === 0) return areaOf(first) > 0 ? first : second;
  const [x, y] = [Math.min(first.x, second.x), Math.min(first.y, second.y)];
  const right = Math.max(first.x + first.width, second.x + second.width);
  const bottom = Math.max(first.y + first.height, second.y + second.height);
  return { x, y, width: right - x, height: bottom - y };
}

/** Whole rows of whole quads move in one copy, where parts of rows take one each. */
function widened(region: Region, { width }: Size): Region {
  return width % 4 === 0 && width - region.width <= PIXELS_WORTH_A_COPY ? { ...region, x: 0, width } : region;
}

function fieldsOf({ x, y, width, height }: Region): number[] {
  return [x, y, width, height];
}
