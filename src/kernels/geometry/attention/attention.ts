// A crop whose place the backend chooses. The choice is a *focus*, four pixels of floats. In the first, red is the window's
// place, from 0 at the left or the top to 1 at the far side, and green the goal that it is moving to. The others are the
// mean colours of the picture's thirds, by which the next frame tells a cut.
import { SUBJECT_LINES } from '../../../core/abi.js';
import type { Region, Size } from '../../../core/region.js';
import * as wasm from '../../../generated/entries.js';
import { GRAY_OR_RGBA, type ImageNode, Input, sourceNode, tileNode } from '../../../graph/nodes.js';
import { rgbaOf } from '../../../graph/types.js';
import { dispatchQuads } from '../../../kernel-kit/image/image.js';
import cropAtWgsl from './crop-at.wgsl';
import findSubjectWgsl from './find-subject.wgsl';

export interface Search {
  readonly isVertical: boolean;
  /** The window's length, as a share of the picture's. */
  readonly share: number;
  /** The focus of the frame before, and the time since. */
  readonly last?: ImageNode;
  readonly elapsedMs: number;
}

/** A frame keeps the last goal until another place scores this many times as much, so that noise moves nothing. */
const LOYALTY = 1.15;
/** The time constant with which the window then moves. */
const GLIDE_MS = 400;

const FOCUS = rgbaOf({ width: 4, height: 1 }, 'f32');
/** No picture has these colours, so a first frame counts as a cut. */
const NO_FRAME = sourceNode(FOCUS, Float32Array.of(0.5, 0.5, 0, 1, ...Array(12).fill(-1)));
const FIND_SUBJECT = { label: 'find subject', modules: [findSubjectWgsl], workgroup: [SUBJECT_LINES, 1] } as const;

/** Gives the focus. `image` is in floats, with colour multiplied by alpha, and no side of it is over `SUBJECT_LINES`. */
export function findSubject(image: ImageNode, { last: before, elapsedMs, isVertical, share }: Search): ImageNode {
  const [small, last] = [new Input(image), new Input(before ?? NO_FRAME)];
  const settings = { isVertical, share, loyalty: LOYALTY, keeps: Math.exp(-elapsedMs / GLIDE_MS) };
  return tileNode(FOCUS, {
    name: 'resize: find subject',
    inputs: [small, last],
    cost: 64 * SUBJECT_LINES ** 2,
    gpu(pass) {
      const bindings = { ...settings, small, last, result: pass.result };
      pass.dispatch(FIND_SUBJECT, { exactly: [1, 1, 1] }, bindings);
    },
    cpu(tile) {
      const views = { result: tile.result, small: tile.view(small), last: tile.view(last) };
      tile.call(wasm.findSubject({ ...views, ...settings }));
    },
  });
}

export function cropAt(image: ImageNode, { width, height }: Size, place: ImageNode): ImageNode {
  const [spareX, spareY] = [image.type.width - width, image.type.height - height];
  // The host does not know the place, so a tile needs all that could be under it.
  const needs = (tile: Region): Region => ({ ...tile, width: tile.width + spareX, height: tile.height + spareY });
  const [source, focus] = [new Input(image, { needs, accepts: GRAY_OR_RGBA }), new Input(place)];
  const type = { ...source.node.type, width, height };
  return tileNode(type, {
    name: 'resize: crop',
    inputs: [source, focus],
    cost: type.channels,
    gpu(pass) {
      dispatchQuads(pass, { label: 'crop at', modules: [cropAtWgsl] }, { source, focus, spare: [spareX, spareY] });
    },
    cpu(tile) {
      const views = { result: tile.result, source: tile.view(source), focus: tile.view(focus) };
      tile.call(wasm.cropAt({ ...views, spareX, spareY }));
    },
  });
}
