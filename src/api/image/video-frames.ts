// WebCodecs' frames as images, with no 2D canvas between. It loads with the first frame.
import type { ColorSpace } from '../../core/color-spaces.js';
import { asKilnError, KilnError } from '../../core/errors.js';
import { checkPixelCount } from '../../core/pixels.js';
import { TextureUsage } from '../../gpu/device/flags.js';
import type { CachedNode, ImageNode } from '../../graph/nodes.js';
import { type ImageType, rgbaOf } from '../../graph/types.js';
import { readTexture } from '../../kernels/io/hand-off/hand-off.js';
import { YUV_LAYOUTS } from '../../kernels/io/planes/layouts.js';
import { lowerOperation } from '../../operations/registry.js';
import type { Session } from '../../runtime/session.js';
import { nodeOfPlanes, type PlaneSource } from './from-planes.js';

/** Gives nothing for a frame that is in RGB or has alpha, or whose planes the browser hides. */
export async function nodeOfFramePlanes(
  session: Session,
  frame: VideoFrame,
  colorSpace: ColorSpace | 'keep',
): Promise<ImageNode | undefined> {
  const { format, visibleRect } = frame;
  if (!visibleRect || !format || !Object.hasOwn(YUV_LAYOUTS, format)) return undefined;
  const { width, height } = visibleRect;
  checkPixelCount('the VideoFrame', width, height, session.settings.maxPixels);
  const data = session.allocateInternal(frame.allocationSize());
  const layout = await frame.copyTo(data).catch((error: unknown) => {
    throw asKilnError(error, 'read-failed', 'cannot read the VideoFrame');
  });
  const planes = { width, height, format, data, layout, colorSpace: frame.colorSpace };
  return asShown(nodeOfPlanes(session, planes as PlaneSource, { copy: false, colorSpace }), frame);
}

function asShown(stored: ImageNode, frame: VideoFrame & { rotation?: number; flip?: boolean }): ImageNode {
  const { rotation, flip, displayWidth: width, displayHeight: height } = frame;
  const turned = rotation ? lowerOperation(stored, 'rotate', rotation) : stored;
  const upright = flip ? lowerOperation(turned, 'flip', 'horizontal') : turned;
  const isSquare = upright.type.width === width && upright.type.height === height;
  return isSquare ? upright : lowerOperation(upright, 'resize', { width, height, fit: 'fill' });
}

/** Has the browser convert a frame into a texture of the image's own. Gives nothing where it will not. */
export async function nodeOfFrameOnGpu(
  session: Session,
  frame: VideoFrame,
): Promise<{ node: ImageNode; dispose(): void } | undefined> {
  const { device } = session.backend;
  const { displayWidth: width, displayHeight: height, format, colorSpace } = frame;
  // A texture of 8 bits would lose a deep frame's precision, and the browser would map its tones in its own way.
  if (!device || /P1[02]$/.test(format ?? '') || ['pq', 'hlg'].includes(colorSpace.transfer ?? '')) return undefined;
  checkPixelCount('the VideoFrame', width, height, session.settings.maxPixels);
  for (const filter of ['validation', 'out-of-memory'] as const) device.pushErrorScope(filter);
  const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST | TextureUsage.RENDER_ATTACHMENT;
  const texture = device.createTexture({ label: 'a VideoFrame', size: [width, height], format: 'rgba8unorm', usage });
  let isCopied = true;
  try {
    device.queue.copyExternalImageToTexture({ source: frame }, { texture }, [width, height]);
  } catch {
    isCopied = false;
  }
  const errors = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  if (!isCopied || errors.some(Boolean)) return void texture.destroy();

  const type = rgbaOf({ width, height }, 'u8', { opaque: format !== null && !format.includes('A') });
  let origin: ImageNode | undefined = readTexture(type, texture);
  const node: CachedNode<ImageType> = {
    kind: 'cached',
    type,
    pinned: false,
    origin() {
      if (origin) return origin;
      throw new KilnError('disposed', 'an image of importVideoFrame() was used after its dispose()');
    },
  };
  const dispose = (): void =>
    session.release(node, () => {
      origin = undefined;
      texture.destroy();
    });
  return { node, dispose };
}
