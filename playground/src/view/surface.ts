import type { Abortable, DrawOptions, KilnEngine, KilnImage, Profile } from 'kiln-gpu';
import { box, h } from '../ui/dom.js';

/** A canvas that any backend can draw on. One keeps its first kind of context, so a new backend gets a new canvas. */
export class Surface {
  readonly element = box('surface');
  readonly #label: string;
  #current: { canvas: HTMLCanvasElement; backend: string } | undefined;

  constructor(label: string) {
    this.#label = label;
  }

  /** `alongside` is work to share the submission. Gives the frame's profile, or nothing where nothing ran. */
  async draw(
    kiln: KilnEngine,
    image: KilnImage,
    { signal, ...options }: DrawOptions & Abortable = {},
    alongside?: Promise<void>,
  ): Promise<Profile | undefined> {
    const { backend, lastProfile } = kiln;
    if (this.#current?.backend !== backend) {
      this.#current = { canvas: h('canvas', { role: 'img', ariaLabel: this.#label }), backend };
      this.element.replaceChildren(this.#current.canvas);
    }
    try {
      await kiln.run({ ...(alongside && { alongside }), drawn: image.draw(this.#current.canvas, options) }, { signal });
    } catch (error) {
      // A frame that was planned for a GPU fails if the CPU takes over meanwhile, and another is on its way.
      if (kiln.backend === backend) throw error;
    }
    return kiln.lastProfile === lastProfile ? undefined : kiln.lastProfile;
  }
}
