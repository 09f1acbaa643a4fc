// kiln-gpu/vision: it runs in Node and in browsers, on the engine of the image that it is given.
export type { Point } from '../core/points.js';
export {
  area,
  convexHull,
  perimeter,
  perspectiveMatrix,
  type RotatedRectangle,
  simplify,
  smallestRectangle,
} from './geometry.js';
export { type FindRegionsOptions, type FoundRegions, findRegions, type MaskRegion } from './regions.js';
