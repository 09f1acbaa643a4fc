// What info, frames, animate and regions have in common: each opens its inputs as animations.

import type { Command } from 'commander';
import { type OpenedAnimation, readAnimation } from '../../api/animation/opening.js';
import type { KilnEngine } from '../../api/engine.js';
import type { LoadedFile } from '../../runtime/codecs.js';
import type { EngineOptions } from '../../runtime/options.js';
import { backendOption, loadInput, withEngine } from '../common.js';
import { addReadingFlags, type ReadingFlags } from '../flags/reading.js';
import { numberOrText } from '../flags/values.js';

export type InputFlags = ReadingFlags & Pick<EngineOptions, 'backend' | 'maxPixels' | 'maxFileBytes'>;

export type Opener = (path: string) => Promise<OpenedAnimation & { readonly file: LoadedFile }>;

export function addInputFlags(command: Command): Command {
  return addReadingFlags(command)
    .option('--max-pixels <count>', 'the most pixels in an image, or in an animated WebP that is written', numberOrText)
    .option('--max-file-bytes <count>', 'the largest file to open', numberOrText)
    .addOption(backendOption());
}

export function withOpener(
  {
    backend,
    maxPixels,
    maxFileBytes,
    strict,
    maxTotalPixels,
    colorSpace,
    partial,
    operations,
  }: InputFlags & Pick<EngineOptions, 'operations'>,
  use: (open: Opener, kiln: KilnEngine) => Promise<void>,
): Promise<void> {
  return withEngine({ backend, maxPixels, maxFileBytes, operations }, (kiln) =>
    use(async (path) => {
      const file = await loadInput(kiln, path);
      return { ...(await readAnimation(kiln.session, file, { strict, maxTotalPixels, colorSpace, partial })), file };
    }, kiln),
  );
}
