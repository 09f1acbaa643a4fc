import type { Histogram } from 'kiln-gpu';
import { h, panel } from '../ui/dom.js';
import { svg } from '../ui/icons.js';

const CHANNELS = ['red', 'green', 'blue'] as const;
const HEIGHT = 100;
/** Clipping or a flat background piles values up in a few bins, which would flatten the rest. So many may be cut off. */
const SPIKES = 9;
const HEADROOM = 1.2;

export class HistogramPanel {
  readonly element: HTMLElement;
  readonly #paths = CHANNELS.map((channel) => svg('path', { class: channel }));
  readonly #clipped = h('span', { className: 'hint', title: 'The share of values at 0 and at 255.' });

  constructor() {
    const attributes = {
      class: 'histogram',
      viewBox: `0 0 256 ${HEIGHT}`,
      preserveAspectRatio: 'none',
      'aria-hidden': 'true',
    };
    this.element = panel('Histogram', [this.#clipped], svg('svg', attributes, ...this.#paths));
  }

  show(histogram: Histogram): void {
    const channels = CHANNELS.map((channel) => Array.from(histogram[channel]));
    const tallest = Math.max(1, HEADROOM * channels.flat().toSorted((a, b) => b - a)[SPIKES]);
    for (const [i, counts] of channels.entries()) {
      const bars = counts.map((count) => `V${(HEIGHT * (1 - Math.min(1, count / tallest))).toFixed(1)}h1`);
      this.#paths[i].setAttribute('d', `M0 ${HEIGHT}${bars.join('')}V${HEIGHT}z`);
    }
    const total = Math.max(1, sum(channels.flat()));
    const shareAt = (level: number): string => ((100 * sum(channels.map((it) => it[level]))) / total).toFixed(1);
    this.#clipped.textContent = `clipped: ${shareAt(0)}% low, ${shareAt(255)}% high`;
  }
}

function sum(counts: readonly number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}
