import { BORDERS } from '../../../core/abi.js';
import { isGray } from '../../../core/color.js';
import { colorIn } from '../../../core/color-spaces.js';
import * as wasm from '../../../generated/entries.js';
import { type ImageNode, type PointwiseNode, pointwiseNode } from '../../../graph/nodes.js';
import type { PointwiseStep } from '../../../graph/pointwise-step.js';
import { colorimetryOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { type Area, type Band, binArea, binBand } from './binning.js';
import { CellLists, type PackedLists } from './cell-lists.js';
import shapesWgsl from './shapes.wgsl';

const paintMarks = definePointwise<PackedLists>({
  name: 'drawShapes',
  wgsl: shapesWgsl,
  // Cells past the edge of `heads` have no marks.
  constants: { HEADS_BORDER: BORDERS.indexOf('transparent') },
  cpu: ({ corner: [firstColumn, firstRow], heads, marks }) => wasm.paintMarks({ heads, marks, firstColumn, firstRow }),
});

/** Lays each figure over the image, in order. */
export function paintFigures(image: ImageNode, figures: readonly (Area | Band)[]): ImageNode {
  const lists = new CellLists(image.type);
  for (const figure of figures) {
    const color = colorIn(figure.color, colorimetryOf(image.type));
    if (color[3] === 0) continue;
    if ('rings' in figure) binArea(lists, { ...figure, color });
    else if (figure.width > 0) binBand(lists, { ...figure, color });
  }
  const packed = lists.pack();
  if (!packed) return image;
  const { region, cost, ...values } = packed;
  const { step } = paintMarks(image, values) as PointwiseNode;
  const facts = { opaque: image.type.opaque, gray: image.type.gray && figures.every(({ color }) => isGray(color)) };
  return pointwiseNode(image, { ...(step as PointwiseStep), changes: region, cost }, facts);
}
