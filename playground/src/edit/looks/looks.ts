import type { Step } from 'kiln-gpu';
import { type EditStep, recipeStepOf } from '../../model/steps.js';
import type { Workspace } from '../../model/workspace.js';

/** A curve through these outputs, at even inputs from 0 to 1. */
function curve(...outputs: number[]): number[][] {
  return outputs.map((output, i) => [i / (outputs.length - 1), output]);
}

/** Ordinary steps, for the user to go on from. None has a value in pixels, so each suits a picture of any size. */
export const LOOKS: Readonly<Record<string, readonly Step[]>> = {
  Natural: [
    { op: 'tone', highlights: -0.35, shadows: 0.35, whites: 0.15, blacks: -0.15 },
    { op: 'clarity', amount: 0.15 },
    { op: 'vibrance', amount: 0.15 },
  ],
  Vivid: [
    { op: 'tone', highlights: -0.45, shadows: 0.4 },
    { op: 'clarity', amount: 0.3 },
    { op: 'curves', points: curve(0, 0.21, 0.5, 0.79, 1) },
    { op: 'colorMixer', orange: [0, -0.1, 0.1], green: [0, 0.2, 0], blue: [0, 0.05, -0.25] },
    { op: 'vibrance', amount: 0.35 },
  ],
  Golden: [
    { op: 'whiteBalance', temperature: 0.22, tint: -0.04 },
    { op: 'tone', highlights: -0.1, shadows: 0.2, whites: 0.2, blacks: -0.2 },
    { op: 'colorMixer', yellow: [-0.3, 0.1, 0], green: [-0.5, -0.1, 0] },
    { op: 'vignette', amount: 0.3, color: '#2b1200' },
  ],
  Cinema: [
    { op: 'colorMixer', red: [0.2, -0.1, 0], yellow: [-0.6, -0.1, 0], green: [0.8, -0.4, -0.2], blue: [-0.9, 0, -0.1] },
    {
      op: 'curves',
      points: curve(0.02, 0.22, 0.5, 0.77, 0.97),
      red: curve(0, 0.2, 0.5, 0.77, 1),
      blue: curve(0.05, 0.28, 0.5, 0.72, 0.96),
    },
    { op: 'vignette', amount: 0.35 },
  ],
  Film: [
    { op: 'colorMixer', red: [0.1, -0.15, 0], orange: [0, -0.15, 0.1], green: [0.4, -0.35, 0], blue: [-0.3, -0.25, 0] },
    { op: 'curves', points: curve(0.09, 0.25, 0.53, 0.78, 0.94), blue: curve(0.02, 0.25, 0.49, 0.73, 0.96) },
    { op: 'grain', amount: 0.3, size: 1 },
  ],
  Soft: [
    { op: 'exposure', stops: 0.2 },
    { op: 'tone', highlights: -0.3, shadows: 0.45, blacks: 0.25 },
    { op: 'clarity', amount: -0.3 },
    { op: 'saturate', amount: 0.88 },
  ],
  Silver: [
    { op: 'colorMixer', orange: [0, 0, 0.25], blue: [0, 0, -0.4] },
    { op: 'grayscale' },
    { op: 'clarity', amount: 0.2 },
    { op: 'curves', points: curve(0.02, 0.24, 0.53, 0.8, 0.99) },
  ],
  Noir: [
    { op: 'colorMixer', red: [0, 0, 0.2], orange: [0, 0, 0.3], aqua: [0, 0, -0.6], blue: [0, 0, -0.6] },
    { op: 'grayscale' },
    { op: 'clarity', amount: 0.45 },
    { op: 'curves', points: curve(0, 0.16, 0.5, 0.85, 1) },
    { op: 'vignette', amount: 0.55 },
    { op: 'grain', amount: 0.35, size: 1 },
  ],
};

/** The look that is among these steps just as it was added. Once any of it is changed, its steps are the user's own. */
export function lookAmong(steps: readonly EditStep[]): { name: string; ids: number[] } | undefined {
  for (const [name, look] of Object.entries(LOOKS)) {
    for (const start of steps.keys()) {
      const run = steps.slice(start, start + look.length);
      const isIntact = JSON.stringify(run.filter(({ enabled }) => enabled).map(recipeStepOf)) === JSON.stringify(look);
      if (isIntact) return { name, ids: run.map(({ id }) => id) };
    }
  }
  return undefined;
}

/** Adds a look after the user's steps, in place of an unchanged one, as one undo. */
export function setLook(workspace: Workspace, look: readonly Step[]): void {
  workspace.history.beginGesture();
  for (const id of lookAmong(workspace.history.present)?.ids ?? []) workspace.remove(id);
  if (look.length > 0) workspace.append(look);
  workspace.history.endGesture();
}
