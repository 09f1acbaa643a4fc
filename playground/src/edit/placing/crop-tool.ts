import type { Step } from 'kiln-gpu';
import { choice } from '../../controls/control.js';
import { closed, type Figure, type Handle, type Line, type Point } from '../../view/figure.js';
import type { StepRef } from '../steps/step-owner.js';
import { type Box, inside, reshaped, resized, type Sides } from './crop-box.js';
import { type Tool, type ToolActions, unmoved } from './tool.js';

const SHAPES = ['Free', 'Original', '1:1', '3:2', '2:3', '4:3', '3:4', '5:4', '4:5', '16:9', '9:16'];

const SIDES: Readonly<Record<string, Sides>> = {
  'Top edge': [0, -1],
  'Right edge': [1, 0],
  'Bottom edge': [0, 1],
  'Left edge': [-1, 0],
  'Top left corner': [-1, -1],
  'Top right corner': [1, -1],
  'Bottom right corner': [1, 1],
  'Bottom left corner': [-1, 1],
};

/** A crop's rectangle, on the uncropped picture. */
export class CropTool implements Tool {
  readonly step: StepRef;
  readonly hint = 'Drag the corners, the edges or the middle.';
  #shape = SHAPES[0];

  constructor(step: StepRef) {
    this.step = step;
  }

  options({ set }: ToolActions): HTMLElement {
    const shapes = choice('Shape', SHAPES, (shape) => {
      this.#shape = shape;
      if (this.#ratio) set(reshaped(this.#box, this.#ratio, this.step.checked.inputSize));
    });
    shapes.show(this.#shape);
    return shapes.element;
  }

  figure({ set }: ToolActions): Figure {
    const [box, { inputSize }] = [this.#box, this.step.checked];
    const { x, y, width, height } = box;
    const place = ([across, down]: Sides): Point => [x + (width * (1 + across)) / 2, y + (height * (1 + down)) / 2];
    const whole: Handle = {
      label: 'Crop area',
      at: place([0, 0]),
      size: [width, height],
      look: 'area',
      move: ([across, down]) => set(inside({ ...box, x: x + across, y: y + down }, inputSize)),
    };
    const handles = Object.entries(SIDES).map(([label, sides]): Handle => {
      const [across, down] = sides;
      return {
        label,
        at: place(sides),
        size: [across ? 0 : width, down ? 0 : height],
        look: across && down ? 'corner' : across ? 'edge upright' : 'edge',
        cursor: `${['n', '', 's'][down + 1]}${['w', '', 'e'][across + 1]}-resize`,
        move: (by) => set(resized(box, sides, by, inputSize, this.#ratio)),
      };
    });
    const points = closed(handles.slice(4).map(({ at }) => at));
    const thirds = [-1 / 3, 1 / 3].flatMap((third): Line[] => [
      { look: 'faint', points: [place([third, -1]), place([third, 1])] },
      { look: 'faint', points: [place([-1, third]), place([1, third])] },
    ]);
    return { lines: [{ look: 'shade', points }, ...thirds, { look: 'solid', points }], handles: [whole, ...handles] };
  }

  backdrop(): Step[] | undefined {
    return unmoved(this.step);
  }

  /** A crop that was made for a larger picture is shown as it would fit, and the first drag mends it. */
  get #box(): Box {
    const { inputSize } = this.step.checked;
    return inside({ x: 0, y: 0, ...inputSize, ...this.step.values }, inputSize);
  }

  get #ratio(): number | undefined {
    if (this.#shape === 'Free') return undefined;
    const { width, height } = this.step.checked.inputSize;
    const [across, down] = this.#shape === 'Original' ? [width, height] : this.#shape.split(':').map(Number);
    return across / down;
  }
}
