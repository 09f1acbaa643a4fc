import { pixelBytes } from '../../core/layout.js';
import { bytesOf } from '../../core/memory.js';
import { choice, satisfying } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import type { ImageNode } from '../../graph/nodes.js';
import { hostBytes, type ImageType } from '../../graph/types.js';
import { CHROMA_SITINGS, YUV_LAYOUTS, type YuvCoding } from '../../kernels/io/planes/layouts.js';
import { MATRICES, type PlanesColorSpace } from './plane-colors.js';

export type PlanesFormat = keyof typeof YUV_LAYOUTS;

/** Where a plane lies in the buffer, in bytes. */
export interface PlanePlacement {
  offset: number;
  stride: number;
}

/** A frame as planes of luma and chroma. It is also what `new VideoFrame()` takes, with its coded size and a time. */
export interface Planes {
  width: number;
  height: number;
  format: PlanesFormat;
  data: Uint8Array<ArrayBuffer>;
  layout: PlanePlacement[];
  colorSpace: PlanesColorSpace;
  /** Left out for `left`. */
  chromaSiting?: (typeof CHROMA_SITINGS)[number];
}

export const FORMAT = choice(Object.keys(YUV_LAYOUTS) as PlanesFormat[]);
export const SITING = choice(CHROMA_SITINGS).default('left');
export const BYTES = satisfying<ArrayBufferView | ArrayBufferLike>(
  'bytes',
  'a typed array or an ArrayBuffer',
  (it) => ArrayBuffer.isView(it) || /ArrayBuffer]$/.test(Object.prototype.toString.call(it)),
);

/** The planes of images that no step has touched, which can go out again as they came. */
export const untouched = new WeakMap<
  ImageNode,
  { readonly coding: YuvCoding; readonly planes: readonly ImageNode[] }
>();

export function codingOf(format: PlanesFormat, { matrix, fullRange }: PlanesColorSpace, siting: string): YuvCoding {
  const layout = YUV_LAYOUTS[format];
  return { ...layout, weights: MATRICES[matrix], fullRange, isCentered: siting === 'center' && layout.shiftX > 0 };
}

export function asBytes(data: ArrayBufferView | ArrayBufferLike): Uint8Array {
  return ArrayBuffer.isView(data) ? bytesOf(data) : new Uint8Array(data);
}

export function lengthOf(types: readonly ImageType[]): number {
  return types.reduce((total, type) => total + hostBytes(type), 0);
}

export function tightLayout(types: readonly ImageType[]): PlanePlacement[] {
  return types.map((type, i) => ({ offset: lengthOf(types.slice(0, i)), stride: type.width * pixelBytes(type) }));
}

export function planeIn(bytes: Uint8Array, { offset }: PlanePlacement, type: ImageType): Uint8Array {
  return bytes.subarray(offset, offset + hostBytes(type));
}

export function describePlanes({ width, height }: Size, format: PlanesFormat): string {
  return `${width}×${height} ${format}`;
}
