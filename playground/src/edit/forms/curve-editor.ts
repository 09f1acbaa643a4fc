import type { KilnEngine } from 'kiln-gpu';
import { type Control, segments } from '../../controls/control.js';
import type { Values } from '../../model/steps.js';
import { box, type Drag, h, onDrag, onKeys } from '../../ui/dom.js';
import { svg } from '../../ui/icons.js';
import { showError } from '../../ui/messages.js';
import { clamp, percent, rounded } from '../../ui/numbers.js';

type Point = readonly [input: number, output: number];

const CHANNELS = { points: 'All', red: 'Red', green: 'Green', blue: 'Blue' };
const STRAIGHT: readonly Point[] = [
  [0, 0],
  [1, 1],
];
const NUDGE = 0.01;
const LEVELS = 256;
const HINT = 'Drag, or use the arrow keys. Enter adds a point, and Delete or a double click removes one.';

/** The four curves of a `curves` step, as a graph whose points can be dragged. */
export class CurveEditor implements Control<Values> {
  readonly element: HTMLElement;
  readonly #kiln: KilnEngine;
  readonly #change: (key: string, value: unknown) => void;
  readonly #line = svg('polyline', {});
  readonly #handles = box('handles');
  readonly #graph = box(
    'curve',
    svg('svg', { viewBox: '0 0 255 255', preserveAspectRatio: 'none' }, this.#line),
    this.#handles,
  );
  #channel: keyof typeof CHANNELS = 'points';
  #values: Values = {};

  constructor(kiln: KilnEngine, change: (key: string, value: unknown) => void) {
    this.#kiln = kiln;
    this.#change = change;
    const channels = segments('Channel', CHANNELS, this.#channel, (channel) => {
      this.#channel = channel;
      this.show(this.#values);
    });
    onDrag(this.#graph, (event) => this.#dragOf(this.#insert(this.#pointOf(event))));
    this.element = box('form', channels, this.#graph);
  }

  show(values: Values): void {
    this.#values = values;
    this.#graph.dataset.channel = this.#channel;
    const points = this.#points;
    const { children } = this.#handles;
    while (children.length > points.length) children[points.length].remove();
    while (children.length < points.length) this.#handles.append(this.#newHandle(children.length));
    for (const [i, [x, y]] of points.entries()) {
      const handle = children[i] as HTMLElement;
      Object.assign(handle.style, { left: percent(x), bottom: percent(y) });
      handle.ariaLabel = `Point ${i + 1}: ${x} becomes ${y}`;
    }
    this.#trace(points).catch(showError);
  }

  get #points(): readonly Point[] {
    return ((this.#values[this.#channel] ?? STRAIGHT) as Point[]).toSorted(([one], [other]) => one - other);
  }

  /** The line is what the operation itself makes of a ramp. */
  async #trace(points: readonly Point[]): Promise<void> {
    const data = Uint8ClampedArray.from({ length: 4 * LEVELS }, (_, i) => i >> 2);
    const mapped = await this.#kiln.fromPixels({ width: LEVELS, height: 1, data }).curves({ points }).pixels();
    this.#line.setAttribute(
      'points',
      Array.from({ length: LEVELS }, (_, x) => `${x},${255 - mapped.data[4 * x]}`).join(' '),
    );
  }

  #newHandle(index: number): HTMLElement {
    const remove = (): void => {
      if (this.#points.length <= 2) return;
      this.#change(this.#channel, this.#points.toSpliced(index, 1));
      this.#focus(Math.max(0, index - 1));
    };
    const nudge = (across: number, up: number) => (): void => {
      const [x, y] = this.#points[index];
      this.#move(index, [x + across, y + up]);
    };
    const addBeside = (): void => {
      const [one, other] = [this.#points[index], this.#points[index + 1] ?? this.#points[index - 1]];
      this.#focus(this.#insert(onGraph([(one[0] + other[0]) / 2, (one[1] + other[1]) / 2])));
    };
    const handle = h('button', { type: 'button', title: HINT, ondblclick: remove });
    onDrag(handle, () => this.#dragOf(index));
    onKeys(handle, {
      ArrowLeft: nudge(-NUDGE, 0),
      ArrowRight: nudge(NUDGE, 0),
      ArrowUp: nudge(0, NUDGE),
      ArrowDown: nudge(0, -NUDGE),
      Enter: addBeside,
      Delete: remove,
      Backspace: remove,
    });
    return handle;
  }

  /** Gives the new point's index, or that of an old one which leaves it no room. */
  #insert(point: Point): number {
    const near = this.#points.findIndex(([x]) => Math.abs(x - point[0]) < NUDGE);
    if (near >= 0) return near;
    const index = this.#points.filter(([x]) => x < point[0]).length;
    this.#change(this.#channel, this.#points.toSpliced(index, 0, point));
    return index;
  }

  #dragOf(index: number): Drag {
    return { move: (event) => this.#move(index, this.#pointOf(event)), drop: () => this.#focus(index) };
  }

  #focus(index: number): void {
    (this.#handles.children[index] as HTMLElement | undefined)?.focus();
  }

  /** A point stays between its neighbours. */
  #move(index: number, [x, y]: Point): void {
    const points = this.#points;
    // An undo may take the point away in mid-drag.
    if (index >= points.length) return;
    const [left, right] = [points[index - 1]?.[0] ?? -NUDGE, points[index + 1]?.[0] ?? 1 + NUDGE];
    this.#change(this.#channel, points.with(index, onGraph([clamp(x, left + NUDGE, right - NUDGE), y])));
  }

  #pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, bottom, width, height } = this.#graph.getBoundingClientRect();
    return onGraph([(clientX - left) / width, (bottom - clientY) / height]);
  }
}

function onGraph([x, y]: Point): Point {
  return [rounded(clamp(x, 0, 1), 3), rounded(clamp(y, 0, 1), 3)];
}
