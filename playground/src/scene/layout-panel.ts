import type { Profile } from 'kiln-gpu';
import type { ParticleLayout } from 'kiln-gpu/scene';
import { type Change, segments } from '../controls/control.js';
import { box, h, panel } from '../ui/dom.js';
import { bar, timeRow } from '../view/pass-times.js';

const TITLES = { aos: 'Array of structs', soa: 'Struct of arrays' };
const LAYOUTS = Object.keys(TITLES) as ParticleLayout[];
const FIELDS = ['x', 'y', 'vx', 'vy'];
const PARTICLES_SHOWN = 3;
const FRAMES_KEPT = 60;

/** Chooses the layout, sketches it, and compares the time that the passes have taken in each. */
export class LayoutPanel {
  readonly element: HTMLElement;
  readonly #sketch = h('div', { className: 'memory', ariaHidden: 'true' });
  readonly #list = h('ol', { className: 'times' });
  #times: Record<ParticleLayout, number[]> = { aos: [], soa: [] };

  constructor(layout: ParticleLayout, change: Change<ParticleLayout>) {
    const chooser = segments('Layout', TITLES, layout, (chosen) => {
      this.#draw(chosen);
      change(chosen);
    });
    const hint = h('p', { className: 'hint' }, "The passes' median time in each layout. The pictures are the same.");
    this.element = panel('Memory layout', [], box('form', chooser, this.#sketch, this.#list, hint));
    this.#draw(layout);
    this.show();
  }

  /** Times under other settings do not compare. */
  forget(): void {
    this.#times = { aos: [], soa: [] };
  }

  record(layout: ParticleLayout, { passes }: Profile): void {
    if (passes.some(({ ms }) => ms === null)) return;
    const total = passes.reduce((sum, { ms }) => sum + (ms ?? 0), 0);
    this.#times[layout] = [...this.#times[layout], total].slice(-FRAMES_KEPT);
  }

  show(): void {
    const medians = LAYOUTS.map((layout) =>
      this.#times[layout].toSorted((a, b) => a - b).at(this.#times[layout].length / 2),
    );
    const longest = Math.max(Number.MIN_VALUE, ...medians.map((ms) => ms ?? 0));
    this.#list.replaceChildren(
      ...medians.map((ms, i) =>
        ms === undefined ? timeRow(TITLES[LAYOUTS[i]], null) : timeRow(TITLES[LAYOUTS[i]], ms, bar(0, ms / longest)),
      ),
    );
  }

  #draw(layout: ParticleLayout): void {
    const words = Array.from({ length: FIELDS.length * PARTICLES_SHOWN }, (_, i) => {
      const name = FIELDS[layout === 'aos' ? i % FIELDS.length : Math.floor(i / PARTICLES_SHOWN)];
      return h('span', { className: name }, name);
    });
    this.#sketch.replaceChildren(...words);
  }
}
