import type { Command } from 'commander';
import { prepareContentBounds, TRIM_OPTIONS } from '../../api/image/trim-border.js';
import type { CodedStep, MeasuredStep } from '../../batch/instructions.js';
import { parseOptions } from '../../core/parameters.js';
import { areaOf, boundsOf, clip, type Region } from '../../core/region.js';
import { lowerOperation } from '../../operations/registry.js';
import { stepOf } from './step-flags.js';

const SYNTAX = {
  name: 'trimBorder',
  parameters: { background: TRIM_OPTIONS.background.info, tolerance: TRIM_OPTIONS.tolerance.info },
  bare: 'background',
};

/** Adds `--trim-border`. `found` is called for each use, in the order of the command line. */
export function addTrimBorderFlag(command: Command, found: (step: CodedStep) => void): void {
  command
    .option('--trim-border [value]', "cut off a plain border: the corner's colour, or such as white,tolerance=5%")
    .on('option:trim-border', (text?: string | null) => {
      const { op: _, ...options } = stepOf(SYNTAX, text ?? '');
      parseOptions('--trim-border', TRIM_OPTIONS, options);
      found({ name: '--trim-border', identity: options, transform: trimming(options) });
    });
}

/** All frames get one crop, which holds the content of each. */
function trimming(options: object): MeasuredStep {
  return {
    name: '--trim-border',
    async measure(frames, signal) {
      const regions: Region[] = [];
      for await (const { image } of frames) {
        const { node, session } = image;
        const region = await session.request('trimBorder', () => prepareContentBounds(node, { ...options, signal }));
        if (region) regions.push(region);
      }
      return (image) => {
        // A document's pages may differ in size.
        const kept = regions.length > 0 && clip(boundsOf(regions), image.type);
        return kept && areaOf(kept) > 0 ? lowerOperation(image, 'crop', kept) : image;
      };
    },
  };
}
