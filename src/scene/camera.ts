import { invalidParameter, number, parseOptions } from '../core/parameters.js';
import type { Size } from '../core/region.js';
import type { Geometry, ShotSettings } from '../kernels/scene/raycast/raycast.js';
import { type Vector, vector } from './parameters.js';

/** A pinhole camera in right-handed space. */
export interface Camera {
  /** By default on the +z side of the target, just far enough to see all of the mesh. */
  position?: Vector;
  /** The point in the middle of the picture; by default the middle of the mesh. */
  target?: Vector;
  /** By default +y. */
  up?: Vector;
  /** The angle from the top of the picture to its bottom, in degrees; by default 40. */
  fov?: number;
  /** The view's width over its height; by default the picture's, so that pixels are square. */
  aspect?: number;
}

const CAMERA_OPTIONS = {
  position: vector('Where the rays start.').optional(),
  target: vector('What the camera looks at.').optional(),
  up: vector('Which way is up.').default([0, 1, 0]),
  fov: number(0.01, 170).default(40),
  aspect: number(1e-5, 1e5).optional(),
};

type Lens = Pick<ShotSettings, 'origin' | 'right' | 'down' | 'forward' | 'pixelSize'>;

export function aimCamera(camera: unknown, { width, height }: Size, { low, high }: Geometry): Lens {
  const owner = 'render: camera';
  const middle = vectorOf((axis) => (low[axis] + high[axis]) / 2);
  const { position, target = middle, up, fov, aspect = width / height } = parseOptions(owner, CAMERA_OPTIONS, camera);
  const halfHeight = Math.tan((fov * Math.PI) / 360);
  const radius = Math.hypot(...vectorOf((axis) => Math.max(high[axis] - target[axis], target[axis] - low[axis])));
  const distance = (radius || 1) / Math.sin(Math.atan(halfHeight * Math.min(1, aspect)));
  const origin = position ?? [target[0], target[1], target[2] + distance];

  const forward = normalize(vectorOf((axis) => target[axis] - origin[axis]));
  if (!forward) throw invalidParameter(owner, 'position', 'apart from the target', origin);
  const right = normalize(cross(forward, up));
  if (!right) throw invalidParameter(owner, 'up', 'a direction off the line of sight', up);
  const pixelSize = [(2 * halfHeight * aspect) / width, (2 * halfHeight) / height] as const;
  return { origin, right, down: cross(forward, right), forward, pixelSize };
}

/** Undefined for a vector of no length. */
export function normalize(direction: Vector): Vector | undefined {
  const length = Math.hypot(...direction);
  return length > 0 ? vectorOf((axis) => direction[axis] / length) : undefined;
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function vectorOf(component: (axis: number) => number): Vector {
  return [component(0), component(1), component(2)];
}
