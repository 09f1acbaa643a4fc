import type { VideoSample } from 'mediabunny';
import { asKilnError } from '../../../core/errors.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { convertColors } from '../../../kernels/color/space/transform-light.js';
import { YUV_LAYOUTS } from '../../../kernels/io/planes/layouts.js';
import { nodeOfPlanes, type PlaneSource } from '../../image/from-planes.js';
import { nodeOfPixels } from '../../image/pixel-io.js';
import type { VideoReading } from '../reading.js';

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
  const stored = sample.format ?? '';
  if (!Object.hasOwn(YUV_LAYOUTS, stored)) {
    // Alpha, grey, RGB, and frames that a browser keeps on its GPU: the decoder's side converts those.
    const node = nodeOfPixels(session, { width, height, data: (await copy({ format: 'RGBA' })).data }, { copy: false });
    return settings.colorSpace === 'keep' ? node : convertColors(node, settings.colorSpace);
  }
  const { data, layout } = await copy();
  const planes = { width, height, data, layout, format: stored, colorSpace: tags };
  return nodeOfPlanes(session, planes as PlaneSource, { copy: false, colorSpace: settings.colorSpace });
}
