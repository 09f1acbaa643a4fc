// What info, frames, animate and regions have in common: each opens its inputs as animations, and the first two videos.

import type { Command } from 'commander';
import { type OpenedAnimation, readAnimation } from '../../api/animation/opening.js';
import type { KilnEngine } from '../../api/engine.js';
import { type OpenedVideo, readVideo } from '../../api/video/opening.js';
import type { ConversionInput } from '../../batch/videos.js';
import { KilnError } from '../../core/errors.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import type { EngineOptions } from '../../runtime/options.js';
import { backendOption, withEngine } from '../common.js';
import { addReadingFlags, type ReadingFlags } from '../flags/reading.js';
import { numberOrText } from '../flags/values.js';
import { openInput } from './input.js';

export type InputFlags = ReadingFlags & Pick<EngineOptions, 'backend' | 'maxPixels' | 'maxFileBytes'>;

export type Opener = (path: string) => Promise<OpenedAnimation & { readonly file: LoadedFile }>;
export type AnyOpener = (input: ConversionInput) => ReturnType<Opener> | Promise<OpenedVideo>;

export function addInputFlags(command: Command): Command {
  return addReadingFlags(command)
    .option('--max-pixels <count>', 'the most pixels in an image, or in an animated WebP that is written', numberOrText)
    .option('--max-file-bytes <count>', 'the largest file to open', numberOrText)
    .addOption(backendOption());
}

export function withOpener(
  flags: InputFlags & Pick<EngineOptions, 'operations'>,
  use: (open: Opener, kiln: KilnEngine, openAny: AnyOpener) => Promise<void>,
): Promise<void> {
  const { backend, maxPixels, maxFileBytes, operations, strict, maxTotalPixels, maxDurationMs, colorSpace, partial } =
    flags;
  const reading = { strict, maxTotalPixels, colorSpace, partial };
  return withEngine({ backend, maxPixels, maxFileBytes, operations }, (kiln) => {
    const read = async (file: LoadedFile): ReturnType<Opener> => ({
      ...(await readAnimation(kiln.session, file, reading)),
      file,
    });
    const open: Opener = async (path) => {
      const input = await openInput(kiln, path);
      if ('bytes' in input) return read(input);
      throw new KilnError(
        'unsupported-format',
        `${input.name} is a video, which is for "kiln apply" and "kiln frames"`,
      );
    };
    return use(open, kiln, (input) =>
      'bytes' in input ? read(input) : readVideo(kiln.session, input, { ...reading, maxDurationMs }),
    );
  });
}
