import { bytesOf } from '../../../core/memory.js';
import type { ByteSink } from '../../../formats/video/byte-file.js';
import { FRAME_MARKER, type Y4mPlanes, y4mHeaderOf } from '../../../formats/video/y4m.js';
import { convertColors } from '../../../kernels/color/space/transform-light.js';
import type { VideoWriter } from '../writer.js';
import type { VideoSaving } from '../writing.js';

export function y4mWriter({ footage, settings }: VideoSaving, sink: ByteSink): VideoWriter {
  let format: Y4mPlanes | undefined;
  let position = 0;
  async function append(bytes: Uint8Array): Promise<void> {
    await sink.write(bytes, position);
    position += bytes.length;
  }
  return {
    fit(image) {
      const chroma = settings.chromaSubsampling === '4:4:4' ? 'I444' : 'I420';
      format ??= image.type.format === 'u8' ? chroma : `${chroma}P10`;
      // Y4M has no tags for colours, so its readers go by the size, as the default for planes does.
      return {
        node: convertColors(image, 'srgb'),
        format,
        chromaSiting: format === 'I420' ? footage.chromaSiting : 'left',
      };
    },
    async add(planes, { delayMs }) {
      const header = position === 0 ? y4mHeaderOf(planes, 1000 / delayMs) : '';
      await append(new TextEncoder().encode(`${header}${FRAME_MARKER}\n`));
      await append(bytesOf(planes.data));
    },
    async finish() {},
    async cancel() {},
  };
}
