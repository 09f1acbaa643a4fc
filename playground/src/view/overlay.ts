import { box, h, onDrag } from '../ui/dom.js';
import { svg } from '../ui/icons.js';
import { type Figure, type Handle, type Line, type Point, plus } from './figure.js';
import type { Layout } from './framing.js';

const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const STRIDE_WITH_SHIFT = 10;
/** A pointer that goes further than this, in CSS pixels, has dragged the picture and not tapped it. */
const TAP_SLACK = 5;
const NOTHING: Figure = { lines: [], handles: [] };

/** Draws a figure over the viewer's picture, and moves its handles by pointer and by key. */
export class Overlay {
  readonly #lines = svg('svg', { 'aria-hidden': 'true' });
  readonly #handles = box('handles');
  readonly element = box('overlay', this.#lines, this.#handles);
  readonly #pan: (across: number, down: number) => void;
  /** By label. They outlive changes, and so keep the pointer and the focus. */
  #buttons = new Map<string, HTMLElement>();
  #figure = NOTHING;
  /** Where the picture starts, and the size of one of its pixels, in CSS pixels. */
  #origin: Point = [0, 0];
  #scale = 1;

  /** `viewer` gets the pointers that no handle takes. `pan` moves its picture by CSS pixels. */
  constructor(viewer: HTMLElement, pan: (across: number, down: number) => void) {
    this.#pan = pan;
    let pressed: PointerEvent | undefined;
    viewer.addEventListener('pointerdown', (event) => {
      pressed = event.isPrimary && event.button === 0 ? event : undefined;
    });
    viewer.addEventListener('pointerup', (event) => {
      const travel = pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
      if (travel !== undefined && travel <= TAP_SLACK) this.#figure.tap?.(this.#pointOf(event));
      pressed = undefined;
    });
  }

  layOut({ left, top, scale }: Layout): void {
    this.#origin = [left / devicePixelRatio, top / devicePixelRatio];
    this.#scale = scale / devicePixelRatio;
    this.show(this.#figure);
  }

  show(figure = NOTHING): void {
    this.#figure = figure;
    this.element.classList.toggle('tapping', figure.tap !== undefined);
    this.#lines.replaceChildren(...figure.lines.map((line) => this.#pathOf(line)));
    const old = this.#buttons;
    this.#buttons = new Map(figure.handles.map(({ label }) => [label, old.get(label) ?? this.#newButton(label)]));
    if ([...old.keys()].join() !== [...this.#buttons.keys()].join()) {
      this.#handles.replaceChildren(...this.#buttons.values());
    }
    for (const { label, at, size = [0, 0], look, cursor = '' } of figure.handles) {
      const [left, top, width, height] = [...this.#onScreen(at), ...size.map((it) => it * this.#scale)].map(pixels);
      const button = this.#buttons.get(label) as HTMLElement;
      button.className = `handle ${look}`;
      Object.assign(button.style, { left, top, width, height, cursor });
    }
  }

  focus(): void {
    this.#handles.querySelector('button')?.focus({ preventScroll: true });
  }

  #onScreen(point: Point): Point {
    return plus(this.#origin, point, this.#scale);
  }

  #pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.element.getBoundingClientRect();
    return [(clientX - left - this.#origin[0]) / this.#scale, (clientY - top - this.#origin[1]) / this.#scale];
  }

  #pathOf({ look, points }: Line): SVGElement {
    const { clientWidth, clientHeight } = this.element;
    const view = look === 'shade' ? `M0 0H${clientWidth}V${clientHeight}H0z` : '';
    return svg('path', { class: look, d: `${view}M${points.map((it) => this.#onScreen(it)).join(' ')}` });
  }

  #newButton(label: string): HTMLElement {
    const button = h('button', { type: 'button', ariaLabel: label });
    const current = (): Handle | undefined => this.#figure.handles.find((it) => it.label === label);
    onDrag(button, (first) => {
      const [handle, start] = [current(), this.#pointOf(first)];
      const travelTo = (event: PointerEvent): Point => plus(this.#pointOf(event), start, -1);
      return {
        move: (event) => current() && handle?.move(travelTo(event)),
        drop: (event) => current() && handle?.drop?.(travelTo(event)),
      };
    });
    button.onkeydown = (event) => {
      const [handle, arrow] = [current(), ARROWS[event.key]];
      if (!handle || event.ctrlKey || event.altKey || event.metaKey) return;
      if (arrow) {
        // One pixel of the picture or of the screen, whichever is larger.
        const stride = Math.max(1, Math.round(1 / this.#scale)) * (event.shiftKey ? STRIDE_WITH_SHIFT : 1);
        handle.move(plus([0, 0], arrow, stride));
        this.#reveal(current());
      } else if (event.key === 'Enter' && handle.drop) handle.drop([0, 0]);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    button.onkeyup = ({ key }) => void (key === 'Tab' && this.#reveal(current()));
    return button;
  }

  /** Pans to a handle that the keyboard works, if none of it is in view. */
  #reveal(handle: Handle | undefined): void {
    if (!handle) return;
    const room = [this.element.clientWidth, this.element.clientHeight];
    const [across, down] = this.#onScreen(handle.at).map((place, axis) => {
      const toMiddle = room[axis] / 2 - place;
      return Math.abs(toMiddle) > (room[axis] + (handle.size?.[axis] ?? 0) * this.#scale) / 2 ? toMiddle : 0;
    });
    if (across || down) this.#pan(across, down);
  }
}

function pixels(length: number): string {
  return `${length}px`;
}
