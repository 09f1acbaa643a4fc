// The flags for how a file is written. Their values are checked where the library's options are.
import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { METADATA_KINDS } from '../../api/files/encode-options.js';
import { numberIn, numberOrText } from './values.js';

const KEEP_METADATA = '--keep-metadata';

export function addEncodingFlags(command: Command): Command {
  return command
    .option('--quality <1-100>', 'for JPEG, WebP, AVIF, GIF and videos', numberIn('quality'))
    .option('--lossless', 'for WebP, AVIF and GIF')
    .option('--effort <0-10>', 'more time, for a smaller file', numberOrText)
    .option('--colors <2-256>', 'a palette of at most so many, for PNG and GIF', numberOrText)
    .option('--dither <0-1>', "how far a palette's colours are mixed (default: 0)", numberIn('%'))
    .option(`${KEEP_METADATA} [kinds]`, `of ${METADATA_KINDS.join(',')} (default: all but iptc)`, parseKinds)
    .option('--copyright <text>', 'write it as EXIF')
    .option('--artist <text>', 'write it as EXIF')
    .option('--density <dpi>', 'pixels to the inch, such as 300 or 204x98', parseDensity);
}

export function addStillFlags(command: Command): Command {
  return command
    .option('--progressive', 'for JPEG and PNG')
    .option('--chroma-subsampling <4:2:0|4:4:4>', 'for JPEG, AVIF and Y4M', (text) =>
      text.replace(/^(\d)(\d)(\d)$/, '$1:$2:$3'),
    )
    .option(
      '--background <colour>',
      'what transparency is laid over in JPEG, PPM and PGM (default: white), or a video (black)',
    );
}

function wordsOf(text: string): string[] {
  return text
    .trim()
    .toLowerCase()
    .split(/\s*[,\s]\s*/);
}

function parseKinds(text: string): boolean | string[] {
  return text === '' || wordsOf(text);
}

function parseDensity(text: string): unknown {
  const [x, y, ...others] = text.split(/[x×]/i).map((side) => numberIn('dpi')(side.trim()));
  return y === undefined ? x : others.length > 0 ? text : { x, y };
}

/**
 * An input may follow a bare `--keep-metadata`, so only plain words that are no file are its value. A mistyped kind must
 * count as one, since the bare flag would keep the location.
 */
export function withBareFlagClosed(args: readonly string[]): string[] {
  const isKinds = (word = ''): boolean => /^\s*\w[\w\s,-]*$/.test(word) && !existsSync(word);
  return args.map((word, i) => (word === KEEP_METADATA && !isKinds(args[i + 1]) ? `${word}=` : word));
}
