import type { Control } from '../../controls/control.js';
import { parameterForm } from '../../controls/parameter-form.js';
import type { Range } from '../../controls/slider.js';
import { color } from '../../controls/text-controls.js';
import { operationOf, type Values } from '../../model/steps.js';
import type { Workspace } from '../../model/workspace.js';
import { box, button, iconButton } from '../../ui/dom.js';
import { titleOf } from '../../ui/text.js';
import { Eyedropper } from '../placing/eyedropper.js';
import type { Placing } from '../placing/placing.js';
import type { Tool } from '../placing/tool.js';
import { sliderRange } from '../ranges.js';
import { InnerSteps } from '../steps/inner-steps.js';
import { StepList } from '../steps/step-list.js';
import type { StepRef } from '../steps/step-owner.js';

/** What all the cards share. */
export interface Editor {
  readonly workspace: Workspace;
  readonly placing: Placing;
}

export interface FormContext extends Editor {
  readonly step: StepRef;
  /** Sets a value, opens it if it is a file, and shows the reason if it is refused. */
  change(key: string, value: unknown): void;
}

/** Whether a step's vectors are hue, saturation and value. */
export function startsWithHue(values: Values): boolean {
  return values.space === 'hsv';
}

/** The controls that the declaration gives for these parameters, or for all. */
export function fields(context: FormContext, keys?: readonly string[]): Control<Values> {
  const { step, inputSize } = context.step.checked;
  const { parameters } = operationOf(step);
  const rangeOf = (key: string, part?: number): Range =>
    part === 0 && startsWithHue(step.values) ? [0, 360] : sliderRange(step.op, key, inputSize);
  const ownControl = (key: string): Control | undefined => {
    if (parameters[key].kind === 'steps') return stepsControl(context, key);
    return parameters[key].kind === 'color' ? colorControl(context, key) : undefined;
  };
  const chosen = keys ? Object.fromEntries(keys.map((key) => [key, parameters[key]])) : parameters;
  return parameterForm(chosen, rangeOf, context.change, ownControl);
}

/** One form, made of these. */
export function stacked(...parts: (Control<Values> | HTMLElement)[]): Control<Values> {
  return {
    element: box('form', ...parts.map((part) => (part instanceof HTMLElement ? part : part.element))),
    show(values) {
      for (const part of parts) if (!(part instanceof HTMLElement)) part.show(values);
    },
  };
}

/** Puts a tool's handles on the picture, and takes them away. */
export function placeButton({ placing }: Editor, label: string, tool: Tool): HTMLButtonElement {
  const trigger = button(label, () => placing.toggle(tool, trigger), 'place', 'place');
  trigger.ariaPressed = 'false';
  return trigger;
}

function colorControl({ workspace, placing, step, change }: FormContext, key: string): Control {
  const pick = (): void => placing.toggle(new Eyedropper(workspace, step, key), dropper);
  const dropper = iconButton(`Pick ${titleOf(key).toLowerCase()} from the picture`, pick, 'eyedropper');
  dropper.ariaPressed = 'false';
  return color(titleOf(key), (value) => change(key, value), dropper);
}

function stepsControl(context: FormContext, key: string): Control {
  const list = new StepList(context, new InnerSteps(context.step, key, (steps) => context.change(key, steps)));
  return { element: box('form inner', list.element, list.addButton), show: () => list.show() };
}
