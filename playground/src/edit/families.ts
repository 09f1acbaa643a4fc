import { OPERATIONS } from '../model/steps.js';

/** Each family's operations, with the most used first. */
const FAMILIES = {
  Light: 'exposure tone contrast curves levels autoLevels brightness gamma dehaze clahe equalize',
  Colour: 'whiteBalance vibrance saturate colorMixer hueRotate grayscale sepia lut invert colorMatrix',
  'Detail and blur': 'clarity sharpen denoise gaussianBlur boxBlur bilateral guidedFilter median convolve',
  'Crop and transform': 'crop rotate rectify flip resize warp',
  'Masks and layers': 'underMask composite mix combine mask chromaKey flatten',
  'Effects and frames': 'vignette grain roundCorners dropShadow pad drawShapes',
  'Edges and shapes':
    'threshold adaptiveThreshold otsu inRange sobel canny erode dilate morphology fillHoles dropRegions distance',
  'Channels and formats': 'channel joinChannels convert',
  'Video and animation': 'temporalDenoise blendFrames',
};

export type Family = keyof typeof FAMILIES | 'Other';

const listed = Object.entries(FAMILIES).flatMap(([family, ops]) =>
  ops.split(' ').map((op) => [op, family as Family] as const),
);

/** Every operation's family, in the order in which they are offered. */
export const FAMILY_OF: ReadonlyMap<string, Family> = new Map([
  ...listed,
  ...[...OPERATIONS.keys()].filter((op) => listed.every(([it]) => it !== op)).map((op) => [op, 'Other'] as const),
]);

/** Whether a place in the step's result may be another place in its input. */
export function movesPixels(op: string): boolean {
  return FAMILY_OF.get(op) === 'Crop and transform' || op === 'pad' || op === 'dropShadow';
}

/** Under a mask, a step must leave the pixels in place. And `joinChannels` has no valid start, so it would stop the mask. */
export function suitsMask(op: string): boolean {
  return !movesPixels(op) && op !== 'joinChannels';
}
