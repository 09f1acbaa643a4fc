import { startingValues } from '../../model/steps.js';
import { clamp, rounded } from '../../ui/numbers.js';
import { closed, type Handle, type Point, plus } from '../../view/figure.js';
import type { StepRef } from '../steps/step-owner.js';
import { type Tool, unmoved } from './tool.js';

const CORNERS = ['Top left corner', 'Top right corner', 'Bottom right corner', 'Bottom left corner'];
/** The step's coordinates count pixels' centres, and a figure's count their edges. */
const TO_CENTRE: Point = [0.5, 0.5];

/** The four corners of `rectify`, on the picture as it is before that. */
export function cornersTool(step: StepRef): Tool {
  return {
    step,
    hint: 'Drag each corner to a corner of what should be a rectangle.',
    backdrop: () => unmoved(step),
    figure({ set }) {
      const { width, height } = step.checked.inputSize;
      const corners = cornersOf(step);
      const onPicture = ([x, y]: Point): Point => [
        clamp(rounded(x, 1), 0, width - 1),
        clamp(rounded(y, 1), 0, height - 1),
      ];
      const handles = CORNERS.map((label, i): Handle => {
        // One that lies outside the picture could be out of reach, so its handle waits at the edge.
        const corner = onPicture(corners[i]);
        const move = (by: Point): unknown => set({ corners: corners.with(i, onPicture(plus(corner, by))) });
        return { label, at: plus(corner, TO_CENTRE), look: 'ring', move };
      });
      const points = closed(corners.map((corner) => plus(corner, TO_CENTRE)));
      return {
        lines: [
          { look: 'shade', points },
          { look: 'solid', points },
        ],
        handles,
      };
    },
  };
}

/** A stored step may have corners that were typed wrongly. The first drag mends it. */
function cornersOf({ values: { corners }, checked }: StepRef): Point[] {
  const isPoint = (it: unknown): boolean => Array.isArray(it) && it.length === 2 && it.every(Number.isFinite);
  const areFour = Array.isArray(corners) && corners.length === 4 && corners.every(isPoint);
  return areFour ? corners : (startingValues('rectify', checked.inputSize).corners as Point[]);
}
