import { lowerCased, Parameter } from '../../core/parameters.js';
import type { Region, Size } from '../../core/region.js';

export const FITS = ['cover', 'contain', 'fill', 'inside', 'outside'] as const;
type Fit = (typeof FITS)[number];

/** The share of the spare width and height that goes to the left and the top. */
type Anchor = readonly [x: number, y: number];

const ANCHORS = {
  center: [0.5, 0.5],
  top: [0.5, 0],
  right: [1, 0.5],
  bottom: [0.5, 1],
  left: [0, 0.5],
  'top-left': [0, 0],
  'top-right': [1, 0],
  'bottom-left': [0, 1],
  'bottom-right': [1, 1],
} as const satisfies Record<string, Anchor>;

const SHARP_SPELLINGS = {
  centre: ANCHORS.center,
  'left top': ANCHORS['top-left'],
  'right top': ANCHORS['top-right'],
  'left bottom': ANCHORS['bottom-left'],
  'right bottom': ANCHORS['bottom-right'],
};

/** Wherever the subject is. Until the pixels are seen, and where nothing is cut, that is the centre. */
export const ATTENTION: Anchor = [0.5, 0.5];

export function position<More extends string = never>(
  doc: string,
  more?: Record<More, Anchor>,
): Parameter<keyof typeof ANCHORS | keyof typeof SHARP_SPELLINGS | NoInfer<More>, Anchor> {
  const choices = Object.keys({ ...ANCHORS, ...more });
  const anchors = new Map<unknown, Anchor>(Object.entries({ ...ANCHORS, ...SHARP_SPELLINGS, ...more }));
  return new Parameter({ kind: 'choice', doc, choices, expected: `one of ${choices.join(', ')}` }, (input) =>
    anchors.get(lowerCased(input)),
  );
}

interface Fitting {
  readonly width: number | undefined;
  readonly height: number | undefined;
  readonly scale?: number;
  readonly fit: Fit;
  readonly position: Anchor;
  readonly enlarge: boolean;
}

/** The size that the whole image is scaled to, and the result as a window on that, which may reach past its edges. */
export function layOut(source: Size, fitting: Fitting): { scaled: Size; window: Region } {
  const scaled = scaledSize(source, fitting);
  const { width, height, fit, position } = fitting;
  if (width === undefined || height === undefined || (fit !== 'cover' && fit !== 'contain')) {
    return { scaled, window: { x: 0, y: 0, ...scaled } };
  }
  const place = (box: number, size: number, share: number): [start: number, length: number] => {
    const length = fit === 'cover' ? Math.min(box, size) : box;
    // As in sharp, an odd pixel is cut from the left or the top, and added to the right or the bottom.
    return [Math.ceil((size - length) * share), length];
  };
  const [x, across] = place(width, scaled.width, position[0]);
  const [y, down] = place(height, scaled.height, position[1]);
  return { scaled, window: { x, y, width: across, height: down } };
}

/** Kept as a fraction, so that a side of exactly a half more than a whole number rounds up. */
interface Scale {
  readonly to: number;
  readonly from: number;
}

function scaledSize(source: Size, { width, height, scale, fit, enlarge }: Fitting): Size {
  const across = width === undefined ? undefined : { to: width, from: source.width };
  const down = height === undefined ? undefined : { to: height, from: source.height };
  const ascending = [across, down].filter((it) => it !== undefined).sort((a, b) => a.to * b.from - b.to * a.from);
  const fitted = ascending[fit === 'cover' || fit === 'outside' ? ascending.length - 1 : 0];
  const common = scale === undefined ? fitted : { to: scale, from: 1 };
  const scaleSide = (size: number, own: Scale = common): number => {
    const { to, from } = fit === 'fill' ? own : common;
    return to > from && !enlarge ? size : Math.max(1, Math.round((size * to) / from));
  };
  return { width: scaleSide(source.width, across), height: scaleSide(source.height, down) };
}
