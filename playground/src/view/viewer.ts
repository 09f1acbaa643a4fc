import type { KilnEngine, KilnImage, Profile } from 'kiln-gpu';
import type { Size } from '../model/steps.js';
import { box, button, h, iconButton, onDrag, onKeys } from '../ui/dom.js';
import { clamp, percent } from '../ui/numbers.js';
import type { Figure } from './figure.js';
import { Framing } from './framing.js';
import { Overlay } from './overlay.js';
import { onPanAndPinch } from './pan-and-pinch.js';
import { Surface } from './surface.js';

const ZOOM_STEP = Math.SQRT2;
const WHEEL_PIXELS_TO_DOUBLE = 300;
const PINCH_BOOST = 30;
const PAN_STEP = 60;
/** From this scale up, pixels are shown as squares. */
const BLOCKY_SCALE = 4;

/** A picture, with a chequerboard behind it and nowhere else. */
class Layer {
  readonly element: HTMLElement;
  readonly #surface: Surface;
  readonly #mat = box('mat');

  constructor(label: string) {
    this.#surface = new Surface(label);
    this.element = box(`layer ${label.toLowerCase()}`, this.#mat, this.#surface.element, box('tag', label));
  }

  async draw(
    kiln: KilnEngine,
    image: KilnImage,
    framing: Framing,
    view: Size,
    copy: KilnImage,
    signal?: AbortSignal,
  ): Promise<Profile | undefined> {
    const { left, top, width, height, scale } = framing.layOut(image, view);
    const [across, down] = [width / copy.width, height / copy.height];
    const region = { x: -left / across, y: -top / down, width: view.width / across, height: view.height / down };
    const profile = await this.#surface.draw(kiln, copy, {
      region,
      fit: 'fill',
      smooth: scale < BLOCKY_SCALE,
      signal,
    });
    const margins = [top, view.width - left - width, view.height - top - height, left];
    this.#mat.style.inset = margins.map((it) => `${Math.max(0, it + 1) / devicePixelRatio}px`).join(' ');
    return profile;
  }
}

/** Shows a result, zoomed and panned, with what it was made from on one side of a divider. */
export class Viewer {
  readonly element: HTMLElement;
  /** The buttons that go with it. */
  readonly tools: HTMLElement;
  readonly overlay: Overlay;
  readonly #redraw: () => void;
  readonly #framing = new Framing();
  readonly #before = new Layer('Before');
  readonly #after = new Layer('After');
  readonly #divider = h('div', { className: 'divider', role: 'slider', ariaLabel: 'Before and after', tabIndex: 0 });
  readonly #compare = button('Compare', () => this.setComparing(!this.#isComparing), 'split', 'plain');
  readonly #zoomLabel = h('output', { ariaLabel: 'Zoom', ariaLive: 'off' });
  #picture: Size = { width: 1, height: 1 };
  #wantsComparing = false;
  #hasFigure = false;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
    const properties = { className: 'viewer', role: 'group', ariaLabel: 'Picture', tabIndex: 0 };
    this.element = h('div', properties, this.#before.element, this.#after.element, this.#divider);
    this.overlay = new Overlay(this.element, (across, down) => this.#pan(across, down));
    this.element.append(this.overlay.element);
    this.tools = box(
      'group',
      this.#compare,
      iconButton('Zoom out', () => this.#zoomBy(1 / ZOOM_STEP), 'minus'),
      this.#zoomLabel,
      iconButton('Zoom in', () => this.#zoomBy(ZOOM_STEP), 'plus'),
      button('Fit', () => this.fit(), undefined, 'plain'),
      button('1:1', () => this.#zoomTo(1), undefined, 'plain'),
    );
    this.#setSplit(0.5);
    this.setComparing(false);
    this.#listen();
  }

  fit(): void {
    this.#framing.fit();
    this.#redraw();
  }

  setComparing(on: boolean): void {
    this.#wantsComparing = on;
    this.element.classList.toggle('comparing', this.#isComparing);
    this.#compare.ariaPressed = String(this.#isComparing);
    this.#compare.disabled = this.#hasFigure;
    this.#redraw();
  }

  /** A figure belongs to the picture that `drawAfter` draws, so nothing is compared while one is on show. */
  showFigure(figure: Figure | undefined): void {
    this.#hasFigure = figure !== undefined;
    this.overlay.show(figure);
    this.setComparing(this.#wantsComparing);
  }

  /** Screen pixels for each of the picture's, if it were shown now. */
  scaleOf(picture: Size): number {
    return this.#framing.layOut(picture, this.#view).scale;
  }

  /**
   * Lays the view out for `image`, and draws `copy`, which may be a reduced one, in its place.
   * Gives the frame's profile where the image is a new one, and so not for a mere zoom or pan.
   */
  async drawAfter(
    kiln: KilnEngine,
    image: KilnImage,
    signal?: AbortSignal,
    copy = image,
  ): Promise<Profile | undefined> {
    if (this.element.clientHeight === 0) return undefined;
    const isNew = image !== this.#picture;
    this.#picture = image;
    this.overlay.layOut(this.#framing.layOut(image, this.#view));
    const scale = 100 * this.#scale;
    this.#zoomLabel.value = `${scale.toFixed(scale < 10 ? 1 : 0)}%`;
    const profile = await this.#after.draw(kiln, image, this.#framing, this.#view, copy, signal);
    return isNew ? profile : undefined;
  }

  async drawBefore(kiln: KilnEngine, image: KilnImage, copy = image): Promise<void> {
    if (!this.#isComparing || this.element.clientHeight === 0) return;
    await this.#before.draw(kiln, image, this.#framing, this.#view, copy);
  }

  get #isComparing(): boolean {
    return this.#wantsComparing && !this.#hasFigure;
  }

  get #view(): Size {
    const { clientWidth, clientHeight } = this.element;
    return { width: Math.round(clientWidth * devicePixelRatio), height: Math.round(clientHeight * devicePixelRatio) };
  }

  get #scale(): number {
    return this.scaleOf(this.#picture);
  }

  #listen(): void {
    new ResizeObserver(this.#redraw).observe(this.element);
    // A move to a screen with another pixel ratio leaves the layout as it is.
    addEventListener('resize', this.#redraw);
    onPanAndPinch(this.element, ([across, down], [clientX, clientY], growth) => {
      this.#pan(across, down);
      if (growth !== 1) this.#zoomTo(this.#scale * growth, this.#pointOf({ clientX, clientY }));
    });
    onDrag(this.#divider, () => ({ move: (event) => this.#setSplit(this.#pointOf(event)[0] / this.#view.width) }));
    this.element.onwheel = (event) => {
      event.preventDefault();
      // A pinch on a trackpad comes as small turns of the wheel, with Ctrl.
      const pinch = event.ctrlKey ? clamp(2 * event.deltaY, -PINCH_BOOST, PINCH_BOOST) : 0;
      this.#zoomTo(this.#scale * 2 ** (-(event.deltaY + pinch) / WHEEL_PIXELS_TO_DOUBLE), this.#pointOf(event));
    };
    const split = (): number => Number(this.#divider.ariaValueNow) / 100;
    onKeys(this.#divider, {
      ArrowLeft: () => this.#setSplit(split() - 0.05),
      ArrowRight: () => this.#setSplit(split() + 0.05),
      Home: () => this.#setSplit(0),
      End: () => this.#setSplit(1),
    });
    onKeys(this.element, {
      ArrowLeft: () => this.#pan(PAN_STEP, 0),
      ArrowRight: () => this.#pan(-PAN_STEP, 0),
      ArrowUp: () => this.#pan(0, PAN_STEP),
      ArrowDown: () => this.#pan(0, -PAN_STEP),
      '+': () => this.#zoomBy(ZOOM_STEP),
      '=': () => this.#zoomBy(ZOOM_STEP),
      '-': () => this.#zoomBy(1 / ZOOM_STEP),
      0: () => this.fit(),
      1: () => this.#zoomTo(1),
      c: () => this.setComparing(!this.#isComparing),
    });
  }

  #pointOf({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): [number, number] {
    const { left, top } = this.element.getBoundingClientRect();
    return [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio];
  }

  #zoomBy(factor: number): void {
    this.#zoomTo(this.#scale * factor);
  }

  #zoomTo(scale: number, anchor?: [number, number]): void {
    this.#framing.zoomTo(scale, this.#picture, this.#view, anchor);
    this.#redraw();
  }

  #pan(across: number, down: number): void {
    this.#framing.pan(across * devicePixelRatio, down * devicePixelRatio, this.#picture, this.#view);
    this.#redraw();
  }

  #setSplit(wanted: number): void {
    const share = clamp(wanted, 0, 1);
    this.element.style.setProperty('--split', percent(share));
    this.#divider.ariaValueNow = String(Math.round(100 * share));
  }
}
