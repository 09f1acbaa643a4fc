import { color } from '../../core/color.js';
import { SPACES } from '../../core/color-spaces.js';
import { KilnError } from '../../core/errors.js';
import { boolean, choice, number, type ValuesOf } from '../../core/parameters.js';
import { areaOf, clip, type Region, type Size, wholeOf } from '../../core/region.js';
import type { FrameState } from '../../graph/frame-state.js';
import type { ImageNode } from '../../graph/nodes.js';
import { colorimetryOf } from '../../graph/types.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { transformLight } from '../../kernels/color/space/transform-light.js';
import { gather, inOrder, type Picking } from '../../kernels/geometry/gather/gather.js';
import type { Axis } from '../../kernels/geometry/resample/axis.js';
import { resample } from '../../kernels/geometry/resample/resample.js';
import { resizedAxis, type SmoothFilter } from '../../kernels/geometry/resample/resize-filters.js';
import { defineOperation } from '../operation.js';
import { cropToSubject } from './attention/index.js';
import { ATTENTION, FITS, layOut, position } from './fit.js';
import { checkSides, side } from './sides.js';

/** How many times larger than both the source and the result the picture between the axes may be. */
const MOST_SWELLING = 4;

const PARAMETERS = {
  width: side('The width of the box.').optional(),
  height: side('The height of the box.').optional(),
  scale: number(0.000001, 1000, 'In place of a box: what both sides are multiplied by.').in('%').optional(),
  fit: choice(FITS, 'What to do where the box has another shape than the image.').default('cover'),
  filter: choice(['lanczos3', 'bicubic', 'bilinear', 'area', 'nearest'], 'How pixels are mixed.').default('lanczos3'),
  position: position('The part that cover keeps, or where contain puts the image. attention finds the subject.', {
    attention: ATTENTION,
  }).default('center'),
  background: color('What contain pads with.').default('black'),
  enlarge: boolean('With false, the picture is never scaled up.').default(true),
  linear: boolean('Whether to mix in linear light, which keeps fine bright detail bright.').default(false),
  antialias: boolean("With false, no filter widens, and bilinear is OpenCV's INTER_LINEAR.").default(true),
};

export const resize = defineOperation({
  summary: 'Scales to a width, a height or a box, or by a factor. A missing side keeps the aspect ratio.',
  details: [
    '`cover` fills the box and crops the rest, `contain` fits inside it and pads the rest, and `fill` stretches.',
    '`inside` and `outside` keep the whole picture, at the largest size within the box or the smallest that covers it.',
    '`bilinear`, `bicubic` (a = −½) and `lanczos3` sample at pixel centres and widen when shrinking;',
    'their weights are cut at the edge and renormalised. `area` weights by overlap,',
    'and `nearest` takes pixel floor((x + ½) × old size / new size), whatever `antialias` says. Colour is weighted by alpha.',
    '[Finding the subject](geometry.md#finding-the-subject) has the formula of `attention`.',
  ].join(' '),
  parameters: PARAMETERS,
  bare: 'width',
  example: { width: 100, height: 100 },
  lower: resized,
  lowerFrame: resized,
});

function resized(image: ImageNode, values: ValuesOf<typeof PARAMETERS>, state?: FrameState): ImageNode {
  const { filter, background, linear, antialias, ...fitting } = values;
  const hasBox = fitting.width !== undefined || fitting.height !== undefined;
  if (hasBox === (fitting.scale !== undefined)) {
    const got = hasBox ? 'both' : 'neither';
    throw new KilnError('invalid-parameter', `resize: expected a width or a height, or else a scale, got ${got}`);
  }
  const { scaled, window } = layOut(image.type, fitting);
  checkSides('resize', window);
  const scale = (source: ImageNode, size: Size, part = wholeOf(size)): ImageNode =>
    filter === 'nearest' || (size.width === source.type.width && size.height === source.type.height)
      ? picked(source, size, part)
      : (linear ? filteredInLight : filtered)(source, size, part, { shape: filter, antialias });
  if (fitting.position === ATTENTION && areaOf(window) < areaOf(scaled)) {
    if (areaOf(scaled) <= areaOf(image.type)) return cropToSubject(scale(image, scaled), window, state);
    // An enlarged strip could be vast, so it is cut first.
    const unscaled = (side: keyof Size): number => Math.round((window[side] * image.type[side]) / scaled[side]) || 1;
    return scale(cropToSubject(image, { width: unscaled('width'), height: unscaled('height') }, state), window);
  }
  const part = clip(window, scaled);
  const picture = scale(image, scaled, part);
  if (areaOf(part) === areaOf(window)) return picture;
  const [across, down] = [inOrder(window.width, window.x), inOrder(window.height, window.y)];
  return gather(picture, { name: 'resize: pad', across, down, outside: background });
}

function picked(image: ImageNode, scaled: Size, part: Region): ImageNode {
  const isWhole = [scaled, part].every(
    ({ width, height }) => width === image.type.width && height === image.type.height,
  );
  // After other steps, even this copy is a point at which colours are rounded.
  if (isWhole && image.kind === 'source') return image;
  const nearest = (from: number, to: number, first: number, size: number): Picking => ({
    size,
    sourceOf: (index) => Math.floor(((first + index + 0.5) * from) / to),
  });
  return gather(image, {
    name: 'resize',
    across: nearest(image.type.width, scaled.width, part.x, part.width),
    down: nearest(image.type.height, scaled.height, part.y, part.height),
  });
}

/** The kernel has sRGB's curve built in. Any other is undone before it, in floats. */
function filteredInLight(image: ImageNode, scaled: Size, part: Region, filter: SmoothFilter): ImageNode {
  const [space, light] = [colorimetryOf(image.type), SPACES['srgb-linear']];
  if (space.curve === 'srgb' || space === light) return filtered(image, scaled, part, filter, space !== light);
  const mixed = filtered(transformLight(convertFormat(image, 'f32'), { from: space, to: light }), scaled, part, filter);
  return convertFormat(transformLight(mixed, { from: light, to: space }), image.type.format);
}

function filtered(image: ImageNode, scaled: Size, part: Region, filter: SmoothFilter, linear = false): ImageNode {
  const { width, height, format, opaque } = image.type;
  const across = resizedAxis(filter, width, scaled.width, part.x, part.width);
  const down = resizedAxis(filter, height, scaled.height, part.y, part.height);
  const settings = { name: 'resize', format, opaque, premultiplies: true, unpremultiplies: true, linear };
  const [wider, taller] = [scaled.width / width, scaled.height / height];
  if (Math.max(Math.min(wider, 1 / taller), Math.min(taller, 1 / wider)) <= MOST_SWELLING) {
    return resample(image, across, down, settings);
  }
  // One axis grows and the other shrinks. A kernel may take either first, so shrinking gets a pass of its own.
  const kept = (size: number): Axis => resizedAxis(filter, size, size, 0, size);
  const first = { ...settings, format: 'f32', unpremultiplies: false } as const;
  const second = { ...settings, premultiplies: false };
  return wider < 1
    ? resample(resample(image, across, kept(height), first), kept(part.width), down, second)
    : resample(resample(image, kept(width), down, first), across, kept(part.height), second);
}
