import type { Control } from '../../controls/control.js';
import type { Values } from '../../model/steps.js';
import { cornersTool } from '../placing/corners-tool.js';
import { CropTool } from '../placing/crop-tool.js';
import { colorMixerForm } from './color-mixer-form.js';
import { CurveEditor } from './curve-editor.js';
import { type FormContext, fields, placeButton, stacked } from './fields.js';
import { maskForm } from './mask-form.js';

/** A step's controls. Most operations need only those that their declaration gives. */
export function stepForm(context: FormContext): Control<Values> {
  const { workspace, step, change } = context;
  switch (step.checked.step.op) {
    case 'colorMixer':
      return colorMixerForm(change);
    case 'crop':
      return stacked(placeButton(context, 'Crop on the picture', new CropTool(step)), fields(context));
    case 'curves':
      return new CurveEditor(workspace.kiln, change);
    case 'rectify':
      return stacked(placeButton(context, 'Place the corners', cornersTool(step)), fields(context));
    case 'underMask':
      return maskForm(context);
    default:
      return fields(context);
  }
}
