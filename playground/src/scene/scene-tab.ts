import { type KilnEngine, KilnError } from 'kiln-gpu';
import { choice, segments } from '../controls/control.js';
import { slider } from '../controls/slider.js';
import { deviceChanged } from '../engine.js';
import { box, button, h, panel, playButton } from '../ui/dom.js';
import { FrameLoop } from '../ui/frame-loop.js';
import { showNote } from '../ui/messages.js';
import { clamp } from '../ui/numbers.js';
import type { Tab } from '../ui/tabs.js';
import { formatSize } from '../ui/text.js';
import { prefersStillness } from '../ui/theme.js';
import { Surface } from '../view/surface.js';
import { LayoutPanel } from './layout-panel.js';
import { ASPECT, pictureOf, type SceneSettings, Simulation } from './simulation.js';
import { Timeline } from './timeline.js';

const VIEWS = { glow: 'Glow', both: 'Both', heat: 'Heat map' };
const SIGMAS = [0.5, 5] as const;
/** Slow frames slow the motion down, rather than make it jump. */
const LONGEST_STEP_SECONDS = 0.05;
/** Figures that change with every frame cannot be read. */
const FIGURES_GAP_MS = 400;

export class SceneTab implements Tab {
  readonly title = 'Scene';
  readonly element = box('tab scene');
  readonly #kiln: KilnEngine;
  readonly #entered: () => void;
  readonly #settings: SceneSettings;
  readonly #simulation: Simulation;
  readonly #loop = new FrameLoop(this.element, () => this.#render());
  readonly #surface = new Surface('Particles');
  readonly #timeline = new Timeline();
  readonly #layouts = new LayoutPanel('aos', (layout) => this.#change({ layout }));
  readonly #play = playButton(() => {
    this.#setPlaying(!this.#isPlaying);
    this.enter();
  });
  readonly #rate = h('output', { className: 'hint', ariaLive: 'off' });
  #isPlaying = false;
  /** Since the last loss. Without a frame between two, it gives up. */
  #hasDrawn = false;
  #steppedAt = 0;
  #figures = { shownAt: 0, frames: 0 };

  constructor(kiln: KilnEngine, entered: () => void) {
    this.#kiln = kiln;
    this.#entered = entered;
    this.#simulation = new Simulation(kiln);
    const isFast = kiln.device?.adapterInfo?.isFallbackAdapter === false;
    const size = isFast ? { count: 100_000, height: 1080 } : { count: 10_000, height: 360 };
    this.#settings = { ...size, layout: 'aos', view: 'both', sigma: 0.8, tileSize: isFast ? 32 : 16 };

    const restart = (): void => {
      this.#simulation.restart();
      this.#loop.request();
    };
    const transport = box('group', this.#play.element, button('Restart', restart, 'again', 'plain'), this.#rate);
    const views = segments('View', VIEWS, this.#settings.view, (view) => this.#change({ view }));
    const screen = box('screen', this.#surface.element);
    this.element.append(
      box('stage', box('toolbar', transport, views), screen, this.#timeline.element),
      h('aside', {}, panel('Particles', [], this.#form()), this.#layouts.element),
    );
    new ResizeObserver(this.#loop.request).observe(screen);
    deviceChanged.listen(this.#loop.request);
    this.#setPlaying(!prefersStillness());
  }

  enter(): void {
    this.#entered();
    this.#figures = { shownAt: performance.now(), frames: 0 };
    this.#loop.request();
  }

  #form(): HTMLElement {
    const oneOf = (
      label: string,
      key: 'count' | 'height' | 'tileSize',
      values: number[],
      write: (it: number) => string,
    ) => {
      const texts = values.map(write);
      const control = choice(label, texts, (text) => this.#change({ [key]: values[texts.indexOf(text)] }));
      control.show(write(this.#settings[key]));
      return control.element;
    };
    const glow = slider('Glow', SIGMAS, false, (sigma = 1) => {
      this.#change({ sigma: clamp(sigma || 0, ...SIGMAS) });
      glow.show(this.#settings.sigma);
    });
    glow.show(this.#settings.sigma);
    return box(
      'form',
      oneOf('Count', 'count', [1000, 10_000, 100_000, 1_000_000], (count) => count.toLocaleString('en')),
      oneOf('Picture', 'height', [360, 720, 1080], (height) => formatSize({ width: height * ASPECT, height })),
      oneOf('Tiles', 'tileSize', [8, 16, 32, 64], (side) => formatSize({ width: side, height: side })),
      glow.element,
    );
  }

  #change(changes: Partial<SceneSettings>): void {
    Object.assign(this.#settings, changes);
    if (!changes.layout) this.#layouts.forget();
    this.#loop.request();
  }

  #setPlaying(playing: boolean): void {
    this.#isPlaying = playing;
    this.#play.show(playing);
  }

  async #render(): Promise<void> {
    try {
      await this.#drawFrame();
      if (this.#isPlaying) this.#loop.request();
    } catch (error) {
      this.#simulation.restart();
      if (!(error instanceof KilnError && error.code === 'device-lost' && this.#hasDrawn)) {
        this.#setPlaying(false);
        throw error;
      }
      this.#hasDrawn = false;
      showNote('The particles were lost with the device, and start again.');
      this.#loop.request();
    }
  }

  async #drawFrame(): Promise<void> {
    const particles = await this.#simulation.particlesFor(this.#settings);
    const now = performance.now();
    const dt = Math.min(LONGEST_STEP_SECONDS, (now - this.#steppedAt) / 1000);
    this.#steppedAt = now;
    const step = this.#isPlaying ? particles.step({ dt }) : undefined;
    const profile = await this.#surface.draw(this.#kiln, pictureOf(particles, this.#settings), {}, step);
    this.#hasDrawn = true;
    if (!profile) return;
    if (step) this.#layouts.record(particles.layout, profile);

    const elapsedMs = performance.now() - this.#figures.shownAt;
    this.#figures.frames++;
    if (step && elapsedMs < FIGURES_GAP_MS) return;
    this.#rate.value = step ? `${Math.round((1000 * this.#figures.frames) / elapsedMs)} frames a second` : 'Paused';
    this.#figures = { shownAt: performance.now(), frames: 0 };
    this.#timeline.show(profile);
    this.#layouts.show();
  }
}
