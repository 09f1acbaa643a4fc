import type { OutputFormat } from '../../batch/output-formats.js';
import type { Preset } from '../../batch/preset.js';
import { type ConversionInput, convertToPicture, convertToVideo } from '../../batch/videos.js';
import { VIDEO_LOAD } from '../../batch/workload.js';
import { isVideoFormat } from '../../formats/video/video-formats.js';
import { arrange } from '../../runtime/estimate.js';
import { enginesOf } from '../engines.js';
import { streamTo, withProgress } from '../io/video-output.js';
import type { ApplyFlags } from './apply.js';

/** `apply` on one file, where the input or the output is a video. `write` takes any other output. */
export function applyWithVideo(
  input: ConversionInput,
  format: OutputFormat,
  preset: Preset,
  flags: ApplyFlags,
  write: (bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  const { output, overwrite = false } = flags;
  const engines = enginesOf(flags);
  return engines.withEngine(arrange(VIDEO_LOAD, engines), VIDEO_LOAD, (kiln) =>
    withProgress(async (work) => {
      if (!isVideoFormat(format)) return write(await convertToPicture(kiln, input, { preset, format, ...work }));
      await streamTo(output, overwrite, (sink) => convertToVideo(kiln, input, { preset, format, ...work }, sink));
    }),
  );
}
