// What a batch or the command can write: a picture's formats, and a video's.
import { Parameter } from '../core/parameters.js';
import { extensionOf, FILE_FORMATS, type FileFormat, formatNamed, refuseExtension } from '../formats/file-formats.js';
import { VIDEO_FORMATS, type VideoFormat, videoFormatNamed } from '../formats/video/video-formats.js';

export type OutputFormat = FileFormat | VideoFormat;

export const OUTPUT_FORMATS = [...FILE_FORMATS, ...VIDEO_FORMATS];

export const OUTPUT_FORMAT = new Parameter<OutputFormat>(
  { kind: 'choice', expected: `one of ${OUTPUT_FORMATS.join(', ')}` },
  (name) => formatNamed(name) ?? videoFormatNamed(name),
);

export function outputFormatOf(path: string): OutputFormat {
  return OUTPUT_FORMAT.parse(extensionOf(path)) ?? refuseExtension(path, OUTPUT_FORMATS);
}
