import { type Border, foldIndex } from '../../../core/border.js';
import { type Color, isGray } from '../../../core/color.js';
import { colorIn } from '../../../core/color-spaces.js';
import { FULL_SCALE, isBounded, pixelBytes, SAMPLE_ARRAYS } from '../../../core/layout.js';
import { roundUp } from '../../../core/memory.js';
import { clip, type Region, type Size } from '../../../core/region.js';
import { Table } from '../../../graph/gpu-pass.js';
import type { RowCopy } from '../../../graph/kernel.js';
import { GRAY_OR_RGBA, type ImageNode, Input, tileNode } from '../../../graph/nodes.js';
import { colorimetryOf } from '../../../graph/types.js';
import { foldRange } from '../../../kernel-kit/image/fold-range.js';
import { dispatchQuads, transposed } from '../../../kernel-kit/image/image.js';
import { IMAGE_TILE } from '../../../kernel-kit/workgroup/workgroups.js';
import type { WorkgroupShape } from '../../../wgsl/shader.js';
import gatherWgsl from './gather.wgsl';
import { gatherFor, turnFor } from './gather-cpu.js';

/** One axis of the result: how long it is, and where on the source's axis each of its pixels comes from. */
export interface Picking {
  readonly size: number;
  /** Only rises or only falls. It may reach past the edge. */
  sourceOf(index: number): number;
  /** How much `sourceOf` grows each time, where it takes every pixel. */
  readonly step?: 1 | -1;
}

export interface Gathering {
  readonly name: string;
  readonly across: Picking;
  readonly down: Picking;
  /** `across` picks the source's rows, and `down` its columns. */
  readonly transposes?: boolean;
  /** What lies past the edge. */
  readonly outside?: Border | Color;
}

/** A block of 32 pixels each way, so that a transposition reads and writes whole cache lines. */
const TRANSPOSING: WorkgroupShape = [8, 32];
const BACKGROUND = -1;

/** `size` pixels in a row, from `start` on. */
export function inOrder(size: number, start = 0): Picking {
  return { size, sourceOf: (index) => start + index, step: 1 };
}

/** `size` pixels in a row, from `start` back. */
export function reversed(size: number, start = size - 1): Picking {
  return { size, sourceOf: (index) => start - index, step: -1 };
}

/** For a step whose parameters leave it nothing to do. Like any step, it stores the pixels. */
export function unchanged(image: ImageNode, name: string): ImageNode {
  return gather(image, { name, across: inOrder(image.type.width), down: inOrder(image.type.height) });
}

/** Moves pixels without changing them. Each axis is picked on its own, which is enough to crop, pad, flip and turn. */
export function gather(image: ImageNode, gathering: Gathering): ImageNode {
  const { name, transposes = false, outside = 'clamp' } = gathering;
  const { format } = image.type;
  const oriented = (region: Region): Region => (transposes ? transposed(region) : region);
  const [border, color]: [Border, Color] =
    typeof outside === 'string'
      ? [outside, [0, 0, 0, 0]]
      : ['transparent', colorIn(outside, colorimetryOf(image.type))];
  const [columns, rows] = transposes ? (['height', 'width'] as const) : (['width', 'height'] as const);
  const across = new Picks(gathering.across, image.type[columns], border);
  const down = new Picks(gathering.down, image.type[rows], border);
  const hasBackground = border === 'transparent' && (across.reachesOutside || down.reachesOutside);
  const opaque = image.type.opaque && (!hasBackground || color[3] === 1);
  const gray = image.type.gray && (!hasBackground || isGray(color));
  const full = FULL_SCALE[format];
  const levels = color.map((value) => (isBounded(format) ? Math.round(value * full) : value));

  const needs = (region: Region): Region => {
    const [x, width] = across.reach(region.x, region.width);
    const [y, height] = down.reach(region.y, region.height);
    return oriented({ x, y, width, height });
  };
  const source = new Input(image, {
    needs,
    border: border === 'wrap' ? border : undefined,
    accepts: opaque && gray ? GRAY_OR_RGBA : undefined,
  });
  const type = { ...source.node.type, width: gathering.across.size, height: gathering.down.size, opaque, gray };
  const onlyTurns = pixelBytes(type) === 4 && !across.reachesOutside && !down.reachesOutside;
  /** For each column and each row of `region`, its source as counted from the corner of `held`. */
  const tablesFor = (region: Region, held: Region): [Int32Array, Int32Array] => {
    const { x, y } = oriented(held);
    return [across.table(region.x, region.width, x), down.table(region.y, region.height, y)];
  };

  return tileNode(type, {
    name,
    inputs: [source],
    cost: type.channels,
    copies: rowCopyOf(gathering, image.type),
    gpu(pass) {
      const [across, down] = tablesFor(pass.result.region, pass.image(source).region).map((it) => new Table(it));
      const shader = { label: 'gather', modules: [gatherWgsl], constants: { TRANSPOSES: transposes } };
      const bindings = { source, across, down, background: levels.map((level) => level / full) };
      dispatchQuads(pass, { ...shader, workgroup: transposes ? TRANSPOSING : IMAGE_TILE }, bindings);
    },
    cpu(tile) {
      const views = { result: tile.result, source: tile.view(source) };
      const turn = onlyTurns && turnFor(views, gathering, tile.region);
      tile.call(
        turn ||
          gatherFor(
            views,
            tile,
            tablesFor(tile.region, tile.regionOf(source)),
            SAMPLE_ARRAYS[format].from(levels),
            transposes,
          ),
      );
    },
  });
}

/** The part of a crop, a padding or a vertical flip that lies inside the source. */
function rowCopyOf({ across, down, transposes }: Gathering, { width, height }: Size): RowCopy | undefined {
  if (transposes || across.step !== 1 || !down.step) return undefined;
  const [left, top] = [across.sourceOf(0), down.sourceOf(0)];
  const source = { x: -left, y: down.step > 0 ? -top : top - height + 1, width, height };
  const region = clip(source, { width: across.size, height: down.size });
  return { region, from: { x: across.sourceOf(region.x), y: down.sourceOf(region.y) }, rowStep: down.step };
}

/** A picking with the border applied. */
class Picks {
  readonly reachesOutside: boolean;
  readonly #sourceOf: (index: number) => number;
  readonly #sourceSize: number;
  readonly #border: Border;
  /** Strips all have the same columns. */
  #last: { key: string; table: Int32Array } | undefined;

  constructor({ size, sourceOf }: Picking, sourceSize: number, border: Border) {
    this.reachesOutside = [sourceOf(0), sourceOf(size - 1)].some((end) => end < 0 || end >= sourceSize);
    this.#sourceOf = sourceOf;
    this.#sourceSize = sourceSize;
    this.#border = border;
  }

  reach(first: number, count: number): [start: number, length: number] {
    const ends = [this.#sourceOf(first), this.#sourceOf(first + count - 1)];
    return foldRange(Math.min(...ends), Math.max(...ends), this.#sourceSize, this.#border);
  }

  /** `origin` is where the part of the source that is at hand starts. The table is padded to whole quads. */
  table(first: number, count: number, origin: number): Int32Array {
    const key = `${first} ${count} ${origin}`;
    if (this.#last?.key === key) return this.#last.table;
    const places = new Int32Array(roundUp(count, 4));
    for (let i = 0; i < count; i++) {
      const place = foldIndex(this.#sourceOf(first + i), this.#sourceSize, this.#border);
      places[i] = place < 0 ? BACKGROUND : foldIndex(place - origin, this.#sourceSize, 'wrap');
    }
    this.#last = { key, table: places };
    return this.#last.table;
  }
}
