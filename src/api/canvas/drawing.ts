import { boolean, choice, invalidParameter, parseOptions, satisfying } from '../../core/parameters.js';
import { areaOf, type Region, wholeOf } from '../../core/region.js';
import type { ImageNode, Node } from '../../graph/nodes.js';
import { FITS, place } from '../../kernels/io/draw/placement.js';
import { cacheKeyOf } from '../../plan/cache-keys.js';
import type { PreparedRequest, Session } from '../../runtime/session.js';
import { type Canvas, isCanvas, resize, sizeOnScreen } from './canvas.js';
import { type Drawing, type Repeat, showOnCanvas } from './contexts.js';

/** How an image is laid on a canvas. */
export interface DrawOptions {
  /** `contain`, the default, leaves the rest of the canvas transparent. `cover` crops, and `fill` stretches. */
  fit?: 'contain' | 'cover' | 'fill';
  /** The part of the image to show, for zooming and panning. It may have fractions, and reach past the edges. */
  region?: { x: number; y: number; width: number; height: number };
  /** With false, an enlarged image shows its pixels as squares. */
  smooth?: boolean;
  /** Gives the canvas the pixels that it takes up on the `screen` (the default), or the `image`'s; or `keep`s its own. */
  size?: 'screen' | 'image' | 'keep';
}

const FARTHEST = 2 ** 24;
const SMALLEST_REGION = 2 ** -4;

const DRAW_OPTIONS = {
  fit: choice(FITS).default('contain'),
  region: satisfying<Region>(
    'region',
    `{ x, y, width, height }, with sides of ${SMALLEST_REGION} or more`,
    isRegion,
  ).optional(),
  smooth: boolean().default(true),
  size: choice(['screen', 'image', 'keep']).default('screen'),
};

/** What Kiln knows of a canvas. Draws are numbered, since a quick one may overtake a slow one. */
interface History {
  asked: number;
  finished: number;
  /** The image is held weakly, so that a canvas does not keep a photo in memory. */
  shown?: { readonly image: WeakRef<ImageNode>; readonly geometry: string; readonly repeat: Repeat };
}

const histories = new WeakMap<Canvas, History>();
const NOTHING: PreparedRequest<void> = { targets: [], finish() {} };

export function prepareDraw(
  session: Session,
  image: ImageNode,
  canvas: unknown,
  options: unknown,
): PreparedRequest<void> {
  if (!isCanvas(canvas)) throw invalidParameter('draw', 'the canvas', 'a canvas or an OffscreenCanvas', canvas);
  const drawing = planDrawing(canvas, image, options);
  if (areaOf(drawing.size) === 0) return NOTHING;
  const history = histories.get(canvas) ?? { asked: 0, finished: 0 };
  histories.set(canvas, history);
  const { shown } = history;
  const geometry = JSON.stringify([drawing.size, drawing.placement]);
  const isShown = shown?.image.deref() === image && shown.geometry === geometry;
  if (isShown && !mayHaveChanged(image) && shown.repeat()) return NOTHING;

  history.shown = undefined;
  const turn = ++history.asked;
  const { targets, finish } = showOnCanvas(session, drawing);
  return {
    targets,
    async finish() {
      if (turn < history.finished) return;
      history.finished = turn;
      const repeat = await finish();
      if (turn === history.asked) history.shown = { image: new WeakRef(image), geometry, repeat };
    },
  };
}

/** A kernel with no inputs may read a caller's buffer or texture. It does so at each request, unless it is held. */
function mayHaveChanged(image: ImageNode): boolean {
  const nodes = new Set<Node>([image]);
  for (const node of nodes) {
    if (node.kind === 'source' || node.kind === 'cached') continue;
    if (node.kind === 'deferred') return true;
    if (node.kind === 'pointwise') nodes.add(node.input);
    else if (cacheKeyOf(node)) continue;
    else if (node.kernel.inputs.length === 0) return true;
    for (const input of (node.kind === 'result' ? node.kernel : node.step)?.inputs ?? []) nodes.add(input.node);
  }
  return false;
}

function planDrawing(canvas: Canvas, image: ImageNode, options: unknown): Drawing {
  const { fit, region = wholeOf(image.type), smooth, size: sizing } = parseOptions('draw', DRAW_OPTIONS, options);
  const { width, height } = sizing === 'screen' ? sizeOnScreen(canvas) : sizing === 'image' ? region : canvas;
  const size = { width: Math.ceil(width), height: Math.ceil(height) };
  const placement = place(image.type, region, size, fit, smooth);
  return { canvas, image, size, placement, prepare: () => resize(canvas, size, sizing !== 'image') };
}

function isRegion(input: unknown): boolean {
  const { x, y, width, height } = (input ?? {}) as Region;
  const isNear = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) <= FARTHEST;
  return [x, y, width, height].every(isNear) && Math.min(width, height) >= SMALLEST_REGION;
}
