// kiln-gpu/vision: it runs in Node and in browsers, on the engine of the image that it is given.
export type { Point } from '../core/points.js';
export { type FindContoursOptions, findContours } from './contours.js';
export { type FindCornersOptions, findCorners } from './corners.js';
export { findDocument } from './document/find-document.js';
export { type ScanPageOptions, scanPage } from './document/scan-page.js';
export {
  area,
  convexHull,
  perimeter,
  perspectiveMatrix,
  type RotatedRectangle,
  simplify,
  smallestRectangle,
} from './geometry.js';
export { type FindLinesOptions, findLines, type StraightLine } from './lines.js';
export { type FindRegionsOptions, type FoundRegions, findRegions, type MaskRegion } from './regions.js';
export { matchTemplate, type TemplateMatch } from './template.js';
export type { Contour } from './tracing.js';
