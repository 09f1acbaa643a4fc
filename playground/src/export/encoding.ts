import { choice } from '../controls/control.js';
import { slider } from '../controls/slider.js';
import { box, h } from '../ui/dom.js';
import { clamp } from '../ui/numbers.js';

export const EXTENSIONS = { PNG: 'png', JPEG: 'jpg', WebP: 'webp', GIF: 'gif', BMP: 'bmp', MP4: 'mp4', WebM: 'webm' };
export type Format = keyof typeof EXTENSIONS;

export interface Encoding {
  readonly format: Format;
  /** Only where the format has one. */
  readonly quality?: number;
}

const USUAL_QUALITIES: Partial<Record<Format, number>> = { JPEG: 90, WebP: 90, MP4: 75, WebM: 75 };

export function isVideoFormat(format: Format): boolean {
  return format === 'MP4' || format === 'WebM';
}

/** The choice of a format and a quality. */
export function encodingForm(
  first: Format,
  offersVideo: boolean,
  changed?: () => void,
): { element: HTMLElement; read(): Encoding } {
  let format = first;
  let chosenQuality: number | undefined;
  const read = (): Encoding => {
    const usual = USUAL_QUALITIES[format];
    return { format, quality: usual && (chosenQuality ?? usual) };
  };
  const show = (): void => {
    const { quality } = read();
    formats.show(format);
    qualities.show(quality);
    qualities.element.hidden = quality === undefined;
    whitening.hidden = format !== 'JPEG';
  };
  const offered = (Object.keys(EXTENSIONS) as Format[]).filter((it) => offersVideo || !isVideoFormat(it));
  const formats = choice('Format', offered, (chosen) => {
    format = chosen as Format;
    show();
    changed?.();
  });
  const qualities = slider('Quality', [1, 100], true, (chosen) => {
    chosenQuality = Number.isFinite(chosen) ? clamp(Math.round(chosen as number), 1, 100) : undefined;
    show();
    changed?.();
  });
  const whitening = h('p', { className: 'hint' }, 'JPEG has no transparency, so any clear part becomes white.');
  show();
  return { element: box('form', formats.element, qualities.element, whitening), read };
}
