// The figures of `underMask`'s gradients. Their values are shares of the picture's width and height.
import type { Size } from '../../model/steps.js';
import { clamp, rounded } from '../../ui/numbers.js';
import { type Figure, type Handle, type Line, type Point, plus } from '../../view/figure.js';

type Change = (value: number[]) => void;

/** Enough to tell the pixels of a large photo apart. */
const DECIMALS = 4;
const SMALLEST_RADIUS = 0.005;
const ELLIPSE_SIDES = 128;

/** Lines where the mask is full and where it ends, with a handle on each and one between. */
export function linearFigure([x0, y0, x1, y1]: number[], picture: Size, change: Change): Figure {
  const [from, to] = [inPixels([x0, y0], picture), inPixels([x1, y1], picture)];
  const along = plus(to, from, -1);
  const middle = plus(from, along, 0.5);
  const set = (...ends: Point[]): void => change(ends.flatMap((end) => inShares(end, picture)));
  const moveBoth = (by: Point): void => {
    const allowed = plus(within(plus(middle, by), picture), middle, -1);
    set(plus(from, allowed), plus(to, allowed));
  };
  const reach = Math.hypot(picture.width, picture.height) / (Math.hypot(...along) || 1);
  const across = (look: Line['look'], through: Point): Line => ({
    look,
    points: [-reach, reach].map((times) => plus(through, [-along[1], along[0]], times)),
  });
  const end = (label: string, at: Point, put: (at: Point) => void): Handle => {
    const held = within(at, picture);
    return { label, at: held, look: 'dot', move: (by) => put(within(plus(held, by), picture)) };
  };
  return {
    lines: [across('solid', from), across('dashed', to), { look: 'faint', points: [from, to] }],
    handles: [
      { label: 'Linear gradient', at: within(middle, picture), look: 'dot middle', move: moveBoth },
      end('Start of the gradient', from, (at) => set(at, to)),
      end('End of the gradient', to, (at) => set(from, at)),
    ],
  };
}

/** The ellipses where the mask is full and where it ends, with handles at the centre and on four sides. */
export function radialFigure(value: number[], feather: number, picture: Size, change: Change): Figure {
  const [centre, radii] = [inPixels([value[0], value[1]], picture), inPixels([value[2], value[3]], picture)];
  const onEllipse = ([x, y]: Point, times = 1): Point => plus(centre, [x * radii[0], y * radii[1]], times);
  const ellipse = (look: Line['look'], times: number): Line => {
    const angles = Array.from({ length: ELLIPSE_SIDES + 1 }, (_, i) => (2 * Math.PI * i) / ELLIPSE_SIDES);
    return { look, points: angles.map((angle) => onEllipse([Math.cos(angle), Math.sin(angle)], times)) };
  };
  const side = (name: string, axis: 0 | 1, sign: number): Handle => ({
    label: `${name} of the ellipse`,
    at: within(onEllipse(axis ? [0, sign] : [sign, 0]), picture),
    look: 'dot',
    cursor: axis ? 'ns-resize' : 'ew-resize',
    move(by) {
      const radius = inShares(plus(radii, by, sign), picture)[axis];
      change(value.with(2 + axis, Math.max(SMALLEST_RADIUS, radius)));
    },
  });
  const held = within(centre, picture);
  const move = (by: Point): void => change([...inShares(within(plus(held, by), picture), picture), ...value.slice(2)]);
  return {
    lines: [ellipse('solid', 1 - feather), ellipse('dashed', 1)],
    handles: [
      { label: 'Radial gradient', at: held, look: 'dot middle', move },
      side('Top', 1, -1),
      side('Right', 0, 1),
      side('Bottom', 1, 1),
      side('Left', 0, -1),
    ],
  };
}

function inPixels([x, y]: Point, { width, height }: Size): Point {
  return [x * width, y * height];
}

function inShares([x, y]: Point, { width, height }: Size): Point {
  return [rounded(x / width, DECIMALS), rounded(y / height, DECIMALS)];
}

/** The view does not pan past the picture, so a handle outside it could be out of reach. */
function within([x, y]: Point, { width, height }: Size): Point {
  return [clamp(x, 0, width), clamp(y, 0, height)];
}
