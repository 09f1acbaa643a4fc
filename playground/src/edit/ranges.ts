import type { Range } from '../controls/slider.js';
import { operationOf, type Size } from '../model/steps.js';
import { clamp } from '../ui/numbers.js';

/** A declaration allows far more than a slider should span. Ranges go by `operation.parameter`, or by parameter. */
function usualRanges({ width, height }: Size): Readonly<Record<string, Range>> {
  const margin: Range = [0, Math.ceil(Math.max(width, height) / 4)];
  const area: Range = [0, Math.ceil((width * height) / 100)];
  return {
    amount: [0, 3],
    radius: [0, 40],
    sigma: [0, 20],
    gamma: [0.2, 3],
    degrees: [-180, 180],
    stops: [-4, 4],
    black: [0, 1],
    white: [0, 1],
    offset: [-0.5, 0.5],
    divisor: [1, 32],
    sigmaColor: [0.01, 1],
    sigmaSpace: [0.5, 20],
    tilesX: [1, 32],
    tilesY: [1, 32],
    x: [-width, width],
    y: [-height, height],
    width: [1, 2 * width],
    height: [1, 2 * height],
    scale: [0.05, 2],
    low: [0, 2],
    high: [0, 2],
    minArea: area,
    maxArea: area,
    smoothMs: [0, 2000],
    all: margin,
    top: margin,
    right: margin,
    bottom: margin,
    left: margin,
    margin,
    gap: margin,
    strokeWidth: [0, 40],
    'autoLevels.clip': [0, 0.1],
    'bilateral.radius': [0, 12],
    'clahe.clip': [0, 10],
    'clarity.amount': [-1, 1],
    'crop.width': [1, width],
    'crop.height': [1, height],
    'dehaze.amount': [-1, 1],
    'denoise.radius': [1, 10],
    'denoise.sigma': [0, 0.2],
    'dropRegions.maxArea': [Math.ceil((width * height) / 20), width * height],
    'dropShadow.blur': [0, 100],
    'dropShadow.x': [-100, 100],
    'dropShadow.y': [-100, 100],
    'grain.seed': [0, 100],
    'grain.size': [0.2, 5],
    'guidedFilter.epsilon': [0, 0.1],
    'median.radius': [0, 12],
    'roundCorners.radius': [0, Math.min(width, height) / 2],
    'sharpen.sigma': [0, 8],
    'underMask.softness': [0, 0.5],
    'underMask.tolerance': [0, 0.5],
    'vibrance.amount': [-1, 3],
  };
}

/** The usual range, within the declared one. */
export function sliderRange(op: string, key: string, inputSize: Size): Range {
  const { min = 0, max = 1 } = operationOf({ op }).parameters[key];
  const usual = usualRanges(inputSize);
  const [least, most] = usual[`${op}.${key}`] ?? usual[key] ?? [min, max];
  return [clamp(least, min, max), clamp(most, min, max)];
}
