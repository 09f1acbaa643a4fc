import type { Pixels } from '../../core/pixels.js';

/** Near black, noise would make large ratios. This many levels are added to damp them. */
const PEDESTAL = 12;

export function brightnessOfGray(level: number): number {
  return Math.log(level + PEDESTAL);
}

const LOGS = Float32Array.from({ length: 4 * 255 + 1 }, (_, sum) => brightnessOfGray(sum / 4));

/**
 * How white each pixel is. The least channel counts for half, so colours are darker than greys. It is a logarithm, so
 * a step is as large in shadow as in light.
 */
export class Brightness {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;

  constructor({ width, height, data }: Pixels<'u8'>) {
    this.width = width;
    this.height = height;
    this.values = new Float32Array(width * height);
    for (let i = 0, at = 0; at < data.length; i++, at += 4) {
      this.values[i] = LOGS[data[at] + data[at + 1] + 2 * Math.min(data[at], data[at + 1], data[at + 2])];
    }
  }

  /** Bilinear, with the edge repeated. */
  at(x: number, y: number): number {
    const { width, height, values } = this;
    const column = Math.max(0, Math.min(width - 1.001, x));
    const row = Math.max(0, Math.min(height - 1.001, y));
    const at = Math.floor(row) * width + Math.floor(column);
    const across = column - Math.floor(column);
    const top = values[at] + across * (values[at + 1] - values[at]);
    const bottom = values[at + width] + across * (values[at + width + 1] - values[at + width]);
    return top + (row - Math.floor(row)) * (bottom - top);
  }
}
