import type { Profile } from 'kiln-gpu';
import { box, h, panel } from '../ui/dom.js';
import { formatMs } from '../ui/text.js';
import { bar, timeRow } from '../view/pass-times.js';

const PHASES = ['encode', 'compile', 'upload', 'wait'];

/** One frame on one axis of time: the host, and under it each pass. */
export class Timeline {
  readonly element: HTMLElement;
  readonly #list = h('ol', { className: 'times', tabIndex: 0 });

  constructor() {
    const legend = box('legend hint', ...PHASES.map((phase) => h('span', { className: phase }, phase)));
    this.element = panel('Timeline', [legend], this.#list);
    this.element.classList.add('timeline');
  }

  show({ spans, passes, totalMs }: Profile): void {
    const host = spans.map(({ phase, startMs, ms }) =>
      Object.assign(bar(startMs / totalMs, ms / totalMs, phase), { title: `${phase}: ${formatMs(ms)}` }),
    );
    // The device has a clock of its own, so its first pass is put where the host begins to wait.
    const origin = spans.find(({ phase }) => phase === 'wait')?.startMs ?? 0;
    const rows = passes.map(({ name, startMs, ms }) =>
      startMs === null || ms === null
        ? timeRow(name, null)
        : timeRow(name, ms, bar((origin + startMs) / totalMs, ms / totalMs)),
    );
    this.#list.replaceChildren(timeRow('host', totalMs, ...host), ...rows);
  }
}
