import type { Step } from 'kiln-gpu';
import type { Workspace } from '../../model/workspace.js';
import { showError } from '../../ui/messages.js';
import { clamp } from '../../ui/numbers.js';
import { type Figure, type Point, plus } from '../../view/figure.js';
import type { StepRef } from '../steps/step-owner.js';
import type { Tool, ToolActions } from './tool.js';

/** A sample reaches one pixel further for each so many of the picture's longer side, since a large photo has noise. */
const PIXELS_PER_REACH = 1000;

/** Sets a colour parameter from the step's input, since that is the picture in which the step looks for it. */
export class Eyedropper implements Tool {
  readonly step: StepRef;
  readonly hint: string;
  readonly #workspace: Workspace;
  readonly #key: string;
  #at: Point;

  constructor(workspace: Workspace, step: StepRef, key: string) {
    const { width, height } = step.checked.inputSize;
    this.step = step;
    this.hint = key === 'neutral' ? 'Click on something that should be grey or white.' : 'Click on a colour.';
    this.#workspace = workspace;
    this.#key = key;
    this.#at = this.#centreOfPixel([width / 2, height / 2]);
  }

  figure(actions: ToolActions): Figure {
    const at = this.#at;
    const { width, height } = this.step.checked.inputSize;
    const aim = (point: Point): void => {
      this.#at = this.#centreOfPixel(point);
      actions.redraw();
    };
    const pick = (point: Point): void => {
      aim(point);
      this.#pick(actions).catch(showError);
    };
    const [move, drop] = [aim, pick].map((act) => (by: Point) => act(plus(at, by)));
    return {
      lines: [],
      handles: [{ label: 'Eyedropper', at, look: 'ring', cursor: 'crosshair', move, drop }],
      tap: ([x, y]) => void (x >= 0 && x < width && y >= 0 && y < height && pick([x, y])),
    };
  }

  backdrop(): Step[] {
    return this.step.earlier;
  }

  #centreOfPixel([x, y]: Point): Point {
    const { width, height } = this.step.checked.inputSize;
    return [clamp(Math.floor(x), 0, width - 1) + 0.5, clamp(Math.floor(y), 0, height - 1) + 0.5];
  }

  async #pick({ set, finish }: ToolActions): Promise<void> {
    const color = await this.#sample();
    // Any shift on top of the neutral colour would tint it again.
    const unshifted = this.#key === 'neutral' && { temperature: undefined, tint: undefined };
    if (set({ ...unshifted, [this.#key]: color })) finish();
  }

  /** The mean colour round the aim, in hexadecimal. */
  async #sample(): Promise<string> {
    const input = this.#workspace.source.image.apply(this.step.earlier);
    const reach = Math.floor(Math.max(input.width, input.height) / PIXELS_PER_REACH);
    const [column, row] = this.#at.map(Math.floor);
    const [x, y] = [Math.max(0, column - reach), Math.max(0, row - reach)];
    const [width, height] = [
      Math.min(input.width, column + reach + 1) - x,
      Math.min(input.height, row + reach + 1) - y,
    ];
    const { data } = await input
      .crop({ x, y, width, height })
      .resize({ width: 1, height: 1, fit: 'fill', filter: 'area' })
      .convert({ format: 'u8', colorSpace: 'srgb' })
      .pixels();
    return `#${Array.from(data.slice(0, 3), (level) => level.toString(16).padStart(2, '0')).join('')}`;
  }
}
