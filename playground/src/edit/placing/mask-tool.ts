import type { Step } from 'kiln-gpu';
import { toggle } from '../../controls/control.js';
import { operationOf } from '../../model/steps.js';
import type { Figure } from '../../view/figure.js';
import type { StepRef } from '../steps/step-owner.js';
import { linearFigure, radialFigure } from './gradients.js';
import { type Tool, type ToolActions, unmoved } from './tool.js';

/** Mostly red, with enough of the picture left to find one's way in it. */
const RED_WASH = {
  op: 'colorMatrix',
  matrix: [
    [0.3, 0, 0, 0.7],
    [0, 0.3, 0, 0],
    [0, 0, 0.3, 0],
  ],
};

/** The handles of `underMask`'s gradients, and on request the whole mask in red. */
export class MaskTool implements Tool {
  readonly step: StepRef;
  readonly hint = 'A gradient is full at its solid line, and ends at its dashed one.';
  #showsMask = false;

  constructor(step: StepRef) {
    this.step = step;
  }

  options({ redraw }: ToolActions): HTMLElement {
    const control = toggle('Show mask', (on) => {
      this.#showsMask = on;
      redraw();
    });
    control.show(this.#showsMask);
    return control.element;
  }

  figure({ set }: ToolActions): Figure {
    const { step, inputSize } = this.step.checked;
    const { linear, radial, feather = operationOf(step).parameters.feather.default } = step.values;
    const figures = [
      Array.isArray(linear) ? linearFigure(linear, inputSize, (linear) => set({ linear })) : [],
      Array.isArray(radial) ? radialFigure(radial, Number(feather), inputSize, (radial) => set({ radial })) : [],
    ].flat();
    return { lines: figures.flatMap(({ lines }) => lines), handles: figures.flatMap(({ handles }) => handles) };
  }

  backdrop(): Step[] | undefined {
    const { runnable } = this.step.checked;
    if (!this.#showsMask || !runnable) return unmoved(this.step);
    return [...this.step.earlier, { ...runnable, steps: [RED_WASH], amount: 1 } as unknown as Step];
  }
}
