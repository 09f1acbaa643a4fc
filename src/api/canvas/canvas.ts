import type { Size } from '../../core/region.js';

/** An `HTMLCanvasElement` or an `OffscreenCanvas`. Only what Kiln uses is named, so that no DOM types are needed. */
export interface Canvas {
  width: number;
  height: number;
  getContext(kind: string, options?: never): unknown;
}

/** A browser's class of this name, or nothing in a project that has no DOM types. */
export type Dom<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : never;

/** What a browser can open, beside a file. */
export type VisualSource =
  | Dom<'ImageBitmap'>
  | Dom<'ImageData'>
  | Dom<'HTMLCanvasElement'>
  | Dom<'OffscreenCanvas'>
  | Dom<'HTMLImageElement'>
  | Dom<'HTMLVideoElement'>
  | Dom<'VideoFrame'>;

/** By its tag, since it may come from another frame of the page. One that is closed has no size. */
export function isOpenVideoFrame(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object VideoFrame]' && (value as VideoFrame).displayWidth > 0;
}

export function isCanvas(value: unknown): value is Canvas {
  const { getContext, width, height } = (value ?? {}) as Partial<Canvas>;
  return typeof getContext === 'function' && Number.isInteger(width) && Number.isInteger(height);
}

/** Whether this browser's canvases can be in Display P3. */
export function hasWideCanvases(): boolean {
  return 'colorSpace' in (globalThis.ImageData?.prototype ?? {});
}

/** @internal The canvas as a part of a page, where it is one. It may belong to another frame. */
export function elementOf(canvas: Canvas): HTMLCanvasElement | undefined {
  return 'clientWidth' in canvas ? (canvas as unknown as HTMLCanvasElement) : undefined;
}

/** The size of its content, in CSS pixels. A canvas that the page does not show has none. */
function layoutOf(canvas: Canvas): (Size & { pixelRatio: number }) | undefined {
  const element = elementOf(canvas);
  const view = element?.ownerDocument.defaultView;
  if (!element || !view) return undefined;
  const style = view.getComputedStyle(element);
  const width = element.clientWidth - Number.parseFloat(style.paddingLeft) - Number.parseFloat(style.paddingRight);
  const height = element.clientHeight - Number.parseFloat(style.paddingTop) - Number.parseFloat(style.paddingBottom);
  return width > 0 && height > 0 ? { width, height, pixelRatio: view.devicePixelRatio } : undefined;
}

/** For each canvas whose natural size is held by a style, the size that Kiln last gave it. */
const held = new WeakMap<Canvas, Size>();

/** How many of the screen's pixels the canvas takes up or, where it is not on a page, its own size. */
export function sizeOnScreen(canvas: Canvas): Size {
  // The page has set the attributes itself since, and so means the layout to follow them.
  if (held.has(canvas) && !isSize(canvas, held.get(canvas) as Size)) letGo(canvas);
  const layout = layoutOf(canvas);
  if (!layout) return { width: canvas.width, height: canvas.height };
  const inDevicePixels = (length: number): number => Math.max(1, Math.round(length * layout.pixelRatio));
  return { width: inDevicePixels(layout.width), height: inDevicePixels(layout.height) };
}

/** Setting a size clears a canvas, even where it is the same. */
export function resize(canvas: Canvas, size: Size, keepsLayout: boolean): void {
  if (!keepsLayout && held.has(canvas)) letGo(canvas);
  if (isSize(canvas, size)) return;
  const natural = `${canvas.width}px ${canvas.height}px`;
  const before = keepsLayout && layoutOf(canvas);
  Object.assign(canvas, { width: size.width, height: size.height });
  if (held.has(canvas)) held.set(canvas, size);
  else if (before && !isSize(layoutOf(canvas) ?? before, before)) {
    // No style sizes this canvas, so it would grow by the pixel ratio with every draw.
    Object.assign((elementOf(canvas) as HTMLCanvasElement).style, { contain: 'size', containIntrinsicSize: natural });
    held.set(canvas, size);
  }
}

function letGo(canvas: Canvas): void {
  held.delete(canvas);
  Object.assign((elementOf(canvas) as HTMLCanvasElement).style, { contain: '', containIntrinsicSize: '' });
}

function isSize(one: Size, other: Size): boolean {
  return one.width === other.width && one.height === other.height;
}
