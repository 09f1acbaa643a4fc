// YUV4MPEG2: a line of text, and then for each frame a line that starts with FRAME, and its planes.
import { KilnError, show } from '../../core/errors.js';
import type { Size } from '../../core/region.js';
import { damagedFile } from '../file-checks.js';

export const FRAME_MARKER = 'FRAME';
/** Of the header's line, and of a frame's. */
export const LONGEST_LINE = 1024;

/** For each value of the C tag: WebCodecs' name, how many pixels across and down share a chroma sample, and a sample's bytes. */
const LAYOUTS = {
  '420mpeg2': ['I420', 2, 2, 1],
  '420jpeg': ['I420', 2, 2, 1],
  '420paldv': ['I420', 2, 2, 1],
  '422': ['I422', 2, 1, 1],
  '444': ['I444', 1, 1, 1],
  '420p10': ['I420P10', 2, 2, 2],
  '422p10': ['I422P10', 2, 1, 2],
  '444p10': ['I444P10', 1, 1, 2],
  '420p12': ['I420P12', 2, 2, 2],
  '422p12': ['I422P12', 2, 1, 2],
  '444p12': ['I444P12', 1, 1, 2],
  mono: ['I420', 2, 2, 1],
} as const;

export type Y4mPlanes = (typeof LAYOUTS)[keyof typeof LAYOUTS][0];

export interface Y4mHeader extends Size {
  readonly format: Y4mPlanes;
  readonly frameRate: number;
  /** A pixel's width over its height. */
  readonly pixelAspect: number;
  readonly fullRange: boolean;
  readonly chromaSiting: 'left' | 'center';
  /** Of one frame's planes in `format`. */
  readonly planeBytes: number;
  /** As many of those as the file holds, which for grey is the luma alone. */
  readonly storedBytes: number;
}

/** FFmpeg's rate for a file that states none. */
const USUAL_RATE = 25;

export function parseY4mHeader(line: string, name: string): Y4mHeader {
  const words = line.split(' ').slice(1);
  const tag = (letter: string): string | undefined => words.find((word) => word[0] === letter)?.slice(1);
  function side(letter: string): number {
    const text = tag(letter);
    if (/^[1-9]\d{0,9}$/.test(text ?? '')) return Number(text);
    throw damagedFile(name, `expected a size from 1 up after ${letter} in its header, got ${show(text)}`);
  }
  /** A zero on either side stands for unknown. */
  function ratio(letter: string): number | undefined {
    const text = tag(letter) ?? '0:0';
    const [, above, below] = /^(\d{1,10}):(\d{1,10})$/.exec(text)?.map(Number) ?? [];
    if (above !== undefined) return above && below ? above / below : undefined;
    throw damagedFile(name, `expected a ratio such as 25:1 after ${letter} in its header, got ${show(text)}`);
  }
  const [width, height, chroma = '420jpeg'] = [side('W'), side('H'), tag('C')?.replace(/^420$/, '420jpeg')];
  if (!Object.hasOwn(LAYOUTS, chroma)) {
    const expected = 'expected 420, 422 or 444 in 8, 10 or 12 bits, or mono';
    throw new KilnError('unsupported-format', `${name} has pixels of the kind ${show(chroma)}: ${expected}`);
  }
  const [format, across, down, sampleBytes] = LAYOUTS[chroma as keyof typeof LAYOUTS];
  const planeBytes = sampleBytes * (width * height + 2 * Math.ceil(width / across) * Math.ceil(height / down));
  return {
    ...{ width, height, format, planeBytes },
    frameRate: ratio('F') ?? USUAL_RATE,
    pixelAspect: ratio('A') ?? 1,
    chromaSiting: chroma === '420jpeg' ? 'center' : 'left',
    fullRange: words.includes('XCOLORRANGE=FULL'),
    storedBytes: chroma === 'mono' ? width * height : planeBytes,
  };
}

/** With its line break. */
export function y4mHeaderOf(frame: Size & { format: string; chromaSiting?: string }, frameRate: number): string {
  const { width, height, format, chromaSiting } = frame;
  const chroma = chromaSiting === 'center' ? '420jpeg' : Object.entries(LAYOUTS).find(([, [it]]) => it === format)?.[0];
  return `YUV4MPEG2 W${width} H${height} F${fractionOf(frameRate)} Ip A1:1 C${chroma} XCOLORRANGE=LIMITED\n`;
}

const LARGEST_DENOMINATOR = 100_000;

/** The one with the smallest denominator that is right to a part in a billion, such as 30000:1001. */
function fractionOf(rate: number): string {
  let below = 1;
  while (below < LARGEST_DENOMINATOR && Math.abs(Math.round(rate * below) / (rate * below) - 1) > 1e-9) below++;
  return `${Math.round(rate * below)}:${below}`;
}
