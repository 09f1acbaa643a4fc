import type { VideoSample } from 'mediabunny';
import { asKilnError } from '../../../core/errors.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { convertColors } from '../../../kernels/color/space/transform-light.js';
import { YUV_LAYOUTS } from '../../../kernels/io/planes/layouts.js';
import { applyMask } from '../../../kernels/layers/mask.js';
import { nodeOfPlanes, type PlaneSource } from '../../image/from-planes.js';
import { nodeOfPixels } from '../../image/pixel-io.js';
import type { VideoReading } from '../reading.js';

const FULL_RANGE_RGB = { matrix: 'rgb', fullRange: true };

/** Copies a decoded frame, so that the image outlives it. Planes stay as they are, for the backend to convert. */
export async function nodeOfSample(
  sample: VideoSample,
  tags: VideoColorSpaceInit,
  reading: VideoReading,
): Promise<ImageNode> {
  const { session, name, settings } = reading;
  const { codedWidth: width, codedHeight: height } = sample;
  reading.checkShape({ width, height, pixelAspect: 1 });
  async function copy(options?: VideoFrameCopyToOptions): Promise<{ data: Uint8Array; layout: PlaneLayout[] }> {
    try {
      const data = session.allocateInternal(sample.allocationSize(options));
      return { data, layout: await sample.copyTo(data, options) };
    } catch (error) {
      throw asKilnError(error, 'unsupported-format', `cannot read the pixels of ${name}`);
    }
  }
  // The name of planes with alpha has an A after the chroma's digits.
  const stored = sample.format?.replace(/(?<=^I\d{3})A/, '') ?? '';
  if (!Object.hasOwn(YUV_LAYOUTS, stored)) {
    // Grey, RGB, and frames that a browser keeps on its GPU: the decoder's side converts those.
    const node = nodeOfPixels(session, { width, height, data: (await copy({ format: 'RGBA' })).data }, { copy: false });
    return settings.colorSpace === 'keep' ? node : convertColors(node, settings.colorSpace);
  }
  const { data, layout } = await copy();
  const nodeOf = (
    planes: { format: string; layout: PlaneLayout[]; colorSpace: object },
    colorSpace: typeof settings.colorSpace,
  ): ImageNode => nodeOfPlanes(session, { width, height, data, ...planes } as PlaneSource, { copy: false, colorSpace });
  const image = nodeOf({ format: stored, layout: layout.slice(0, 3), colorSpace: tags }, settings.colorSpace);
  const alpha = layout[3];
  if (!alpha) return image;
  // Alpha is loaded as a grey picture, by taking its plane for green, blue and red alike.
  const gray = { format: stored.replace(/\d{3}/, '444'), layout: [alpha, alpha, alpha], colorSpace: FULL_RANGE_RGB };
  return applyMask(image, { mask: nodeOf(gray, 'keep') });
}
