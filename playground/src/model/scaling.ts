// What each step becomes on a reduced copy of its picture. A step that is not listed here runs at full size.
import type { KilnImage, Step } from 'kiln-gpu';
import { clamp } from '../ui/numbers.js';
import { withHeldSteps } from './step-files.js';
import { operationOf, type Size, type Values } from './steps.js';

export interface Reduction {
  /** Of the step's input and result at full size. */
  readonly input: Size;
  readonly output: Size;
  readonly copy: Size;
  /** The copy's pixels for each of the input's. */
  readonly factor: number;
  /** Another image that the step reads, at that size. */
  resized(image: KilnImage, size: Size): KilnImage;
}

/** Gives the values that change, or nothing where these ones need the full size. */
type Rule = (values: Values, reduction: Reduction) => Values | undefined;

/**
 * Once their parameters in pixels are scaled, these look the same at any size. Steps that count a histogram do not, since
 * a copy has less noise.
 */
const PLAIN = new Set(
  `blendFrames brightness channel clarity colorMatrix colorMixer contrast convert curves dehaze dropShadow exposure
  flatten flip gamma grain grayscale hueRotate invert levels lut pad rotate roundCorners saturate sepia temporalDenoise
  tone vibrance vignette whiteBalance`.split(/\s+/),
);

/** Their results are thin lines or two levels. A copy averages those to greys, on which later steps act differently. */
const STARK = new Set('adaptiveThreshold canny convolve inRange morphology otsu sobel threshold'.split(' '));

/** Under this, rounding a window to whole pixels would show. */
const LEAST_RADIUS = 4;
/** Under this, a sampled Gaussian spreads less than its sigma says. */
const LEAST_TRUE_SIGMA = 0.55;

const RULES: Readonly<Record<string, Rule>> = {
  gaussianBlur: ({ sigma, radius }) => ({ sigma: sampled(Number(sigma ?? Number(radius) / 2)), radius: undefined }),
  sharpen: ({ sigma }) => ({ sigma: sampled(sigma as number) }),
  boxBlur: ({ radius }) => ((radius as number) >= LEAST_RADIUS ? {} : undefined),
  crop({ x, y, width, height }, { copy }) {
    const size = { width: Math.min(width as number, copy.width), height: Math.min(height as number, copy.height) };
    return {
      ...size,
      x: Math.min(x as number, copy.width - size.width),
      y: Math.min(y as number, copy.height - size.height),
    };
  },
  rectify({ corners, width, height }, { factor }) {
    // With a size of its own, the result may need more pixels than the copy has.
    if (width ?? height) return undefined;
    // Corners are at the centres of pixels.
    return { corners: (corners as number[][]).map((corner) => corner.map((it) => (it + 0.5) * factor - 0.5)) };
  },
  resize({ fit = 'cover', filter, position, enlarge, antialias }, { input, output, factor }) {
    if (filter === 'nearest' || antialias === false || position === 'attention') return undefined;
    if (enlarge === false && fit === 'contain') return undefined;
    const size = scaledSize(output, Math.min(1, factor / magnificationOf(input, output)));
    return { ...size, scale: undefined, enlarge: true, fit: fit === 'cover' || fit === 'contain' ? fit : 'fill' };
  },
  composite({ image, scale }, { factor, resized }) {
    return scale ? {} : { image: resized(image as KilnImage, scaledSize(image as KilnImage, factor)) };
  },
  mask: (values, reduction) => fitted(values, ['image'], reduction),
  mix: (values, reduction) => fitted(values, ['image', 'mask'], reduction),
  underMask(values, reduction) {
    const held = values.steps as Step[];
    // These need the sizes between the held steps, which are not known here.
    if (held.some(({ op }) => op === 'resize' || op === 'crop')) return undefined;
    const steps = held.map((step) => scaleStep(step, reduction));
    return steps.includes(undefined) ? undefined : { steps, ...fitted(values, ['image'], reduction) };
  },
};

export function leavesStarkDetail(step: Step): boolean {
  return withHeldSteps(step).some(({ op }) => STARK.has(op));
}

/** The step that does to the copy what this one does to its input, if there is one. */
export function scaleStep(step: Step, reduction: Reduction): Step | undefined {
  const values: Record<string, unknown> = { ...step };
  for (const [key, { unit, kind, min = -Infinity, default: usual }] of Object.entries(operationOf(step).parameters)) {
    const value = values[key] ?? usual;
    if (unit !== 'px' || typeof value !== 'number') continue;
    const scaled = value * reduction.factor;
    values[key] = Math.max(min, kind === 'integer' ? Math.round(scaled) : scaled);
  }
  const changes = PLAIN.has(step.op) ? {} : RULES[step.op]?.(values, reduction);
  return changes && ({ ...values, ...changes } as Step);
}

/** How much a resize enlarges what it keeps. Where the shape changes, this is the side that needs more pixels. */
export function magnificationOf(input: Size, output: Size): number {
  return Math.max(output.width / input.width, output.height / input.height);
}

export function scaledSize({ width, height }: Size, factor: number): Size {
  const scaled = (side: number): number => clamp(Math.round(side * factor), 1, side);
  return { width: scaled(width), height: scaled(height) };
}

/** The sigma whose three middle weights have the variance that `sigma` should give. */
function sampled(sigma: number): number {
  if (sigma >= LEAST_TRUE_SIGMA) return sigma;
  const neighbour = sigma ** 2 / (2 * (1 - sigma ** 2));
  return Math.sqrt(-0.5 / Math.log(neighbour));
}

function fitted(values: Values, keys: readonly string[], { copy, resized }: Reduction): Values {
  return Object.fromEntries(keys.map((key) => [key, values[key] && resized(values[key] as KilnImage, copy)]));
}
