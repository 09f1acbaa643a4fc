// kiln-gpu/vision: it runs in Node and in browsers, on the engine of the image that it is given.
export type { Point } from '../core/points.js';
export { findContours } from './contours.js';
export { findCorners } from './corners.js';
export { findDocument } from './document/find-document.js';
export { scanPage } from './document/scan-page.js';
export {
  area,
  convexHull,
  perimeter,
  perspectiveMatrix,
  type RotatedRectangle,
  simplify,
  smallestRectangle,
} from './geometry.js';
export { findLines, type StraightLine } from './lines.js';
export { type FoundRegions, findRegions, type MaskRegion } from './regions.js';
export { matchTemplate, type TemplateMatch } from './template.js';
export type { Contour } from './tracing.js';
