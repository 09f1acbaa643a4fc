import { SPACES } from '../../core/color-spaces.js';
import { asKilnError, KilnError } from '../../core/errors.js';
import type { Pixels } from '../../core/pixels.js';
import { areaOf, type Region, type Size } from '../../core/region.js';
import type { ImageNode } from '../../graph/nodes.js';
import { colorimetryOf } from '../../graph/types.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { drawOn, fitted, type RenderTarget } from '../../kernels/io/draw/draw.js';
import type { Placement } from '../../kernels/io/draw/placement.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';
import { preparePixels } from '../image/pixel-io.js';
import { type Canvas, elementOf, hasWideCanvases } from './canvas.js';

/** One picture for one canvas. */
export interface Drawing {
  readonly canvas: Canvas;
  readonly image: ImageNode;
  readonly size: Size;
  readonly placement: Placement;
  /** Sizes the canvas, which clears it: so it waits until the picture is ready, and a failure leaves the last one. */
  prepare(): void;
}

/** Makes sure that the canvas shows the same picture, with nothing computed, or gives false where it cannot. */
export type Repeat = () => boolean;

/** A canvas keeps the first kind of context that it is asked for, so the GPU backend may have to use a 2D one. */
export function showOnCanvas(session: Session, wanted: Drawing): PreparedRequest<Repeat> {
  const { device, description } = session.backend;
  const isWide = colorimetryOf(wanted.image.type).primaries !== SPACES.srgb.primaries;
  const drawing = {
    ...wanted,
    image: convertColors(wanted.image, isWide && hasWideCanvases() ? 'display-p3' : 'srgb'),
  };
  const webgpu = device && contextOf<GPUCanvasContext>(drawing, 'webgpu');
  if (webgpu) {
    const room = Math.min(device.limits.maxStorageBufferBindingSize, session.settings.memoryBudget / 2);
    return render(drawing, webgpu, { card: description, room });
  }
  const flat = contextOf<CanvasRenderingContext2D>(drawing, '2d');
  if (flat) return paint(session, drawing, flat);
  const usable = device ? 'WebGPU or 2D' : '2D';
  throw new KilnError(
    'invalid-parameter',
    `draw: expected a new canvas or a ${usable} one, got one with another context`,
  );
}

function contextOf<Context>({ canvas, image }: Drawing, kind: string): Context | null {
  try {
    return canvas.getContext(kind, { colorSpace: image.type.colorSpace } as never) as Context | null;
  } catch (error) {
    throw asKilnError(error, 'invalid-parameter', 'draw: the canvas gave no context');
  }
}

function render(
  { canvas, image, size, placement, prepare }: Drawing,
  context: GPUCanvasContext,
  gpu: Pick<RenderTarget, 'card' | 'room'>,
): PreparedRequest<Repeat> {
  const format = globalThis.navigator?.gpu?.getPreferredCanvasFormat() ?? 'rgba8unorm';
  let repeat: Repeat;
  const surface = (device: GPUDevice): GPUTexture => {
    const longest = device.limits.maxTextureDimension2D;
    if (Math.max(size.width, size.height) > longest) {
      const got = `${size.width}×${size.height}`;
      throw new KilnError('too-large', `draw: this GPU's canvases have sides of at most ${longest}, got ${got}`);
    }
    prepare();
    const wanted = { device, format, alphaMode: 'premultiplied', colorSpace: image.type.colorSpace };
    const now = context.getConfiguration?.() as Record<string, unknown> | null | undefined;
    if (Object.entries(wanted).some(([key, value]) => (now?.[key] ?? 'srgb') !== value))
      context.configure(wanted as GPUCanvasConfiguration);
    repeat = watchForClearing(canvas, device);
    return context.getCurrentTexture();
  };
  return { targets: [{ node: drawOn({ surface, format, ...gpu }, image, placement) }], finish: () => repeat };
}

const watchers = new WeakMap<Canvas, MutationObserver>();
const losses = new WeakMap<GPUDevice, { lost: boolean }>();

/** An element keeps its picture until its size is set or its device is lost. An offscreen one may be emptied unseen. */
function watchForClearing(canvas: Canvas, device: GPUDevice): Repeat {
  const element = elementOf(canvas);
  if (!element) return () => false;
  const loss = losses.get(device) ?? { lost: false };
  if (!losses.has(device)) void device.lost.then(() => Object.assign(loss, { lost: true }));
  losses.set(device, loss);
  let cleared = false;
  const watcher = new MutationObserver(() => {
    cleared = true;
  });
  watchers.get(canvas)?.disconnect();
  watchers.set(canvas, watcher);
  watcher.observe(element, { attributeFilter: ['width', 'height'] });
  return () => !cleared && !loss.lost && watcher.takeRecords().length === 0;
}

function paint(
  session: Session,
  { image, size, placement, prepare }: Drawing,
  context: CanvasRenderingContext2D,
): PreparedRequest<Repeat> {
  const { covered } = placement;
  const pixels = areaOf(covered) > 0 ? preparePixels(session, fitted(image, placement), {}) : undefined;
  return {
    targets: pixels?.targets ?? [],
    finish() {
      const put = painterOf(context, size, covered, pixels?.finish() as Pixels<'u8'> | undefined);
      prepare();
      put();
      return put;
    },
  };
}

// A function of its own, so that what it returns holds on to the pixels and not to the image.
function painterOf(context: CanvasRenderingContext2D, size: Size, { x, y }: Region, pixels?: Pixels<'u8'>): Repeat {
  const picture = pixels && new ImageData(pixels.data, pixels.width, pixels.height, pixels as ImageDataSettings);
  return () => {
    if (context.canvas.width !== size.width || context.canvas.height !== size.height) return false;
    context.save();
    context.resetTransform();
    context.clearRect(0, 0, size.width, size.height);
    context.restore();
    if (picture) context.putImageData(picture, x, y);
    return true;
  };
}
