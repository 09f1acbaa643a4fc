import { type Color, isGray } from '../../../core/color.js';
import { colorIn } from '../../../core/color-spaces.js';
import type { Point } from '../../../core/points.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { colorimetryOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import gradientWgsl from './gradient.wgsl';

/** gradient.wgsl explains them. */
export interface GradientAxes {
  readonly origin: Point;
  readonly scale: Point;
  readonly isRadial: boolean;
}

interface Gradient extends GradientAxes {
  readonly stopCount: number;
  readonly stopColors: readonly number[];
  readonly ramps: readonly number[];
}

/** That of the ramp between two stops in one place. */
const STEEPEST = 1e12;

const gradient = definePointwise<Gradient>({
  name: 'gradient',
  wgsl: gradientWgsl,
  cost: 20,
  result(_, { stopCount, stopColors }) {
    const colors = Array.from({ length: stopCount }, (_, i) => stopColors.slice(4 * i, 4 * i + 4) as unknown as Color);
    return { opaque: colors.every((it) => it[3] === 1), gray: colors.every(isGray) };
  },
});

/** Takes the place of the image's pixels. Each colour has a place, and the places never fall. */
export function paintGradient(
  image: ImageNode,
  axes: GradientAxes,
  colors: readonly Color[],
  places: readonly number[],
): ImageNode {
  const stopColors = colors.flatMap((color) => {
    const [red, green, blue, alpha] = colorIn(color, colorimetryOf(image.type));
    return [red * alpha, green * alpha, blue * alpha, alpha];
  });
  const ramps = places.slice(1).flatMap((end, i) => [places[i], Math.min(STEEPEST, 1 / (end - places[i])), 0, 0]);
  return gradient(image, { ...axes, stopCount: colors.length, stopColors, ramps });
}
