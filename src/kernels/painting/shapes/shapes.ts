import { BORDERS } from '../../../core/abi.js';
import { type Color, isGray } from '../../../core/color.js';
import { colorIn } from '../../../core/color-spaces.js';
import * as wasm from '../../../generated/entries.js';
import { type ImageNode, type PointwiseNode, pointwiseNode } from '../../../graph/nodes.js';
import type { PointwiseStep } from '../../../graph/pointwise-step.js';
import { colorimetryOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { binFigure, type Figure } from './binning.js';
import { CellLists, type PackedLists } from './cell-lists.js';
import shapesWgsl from './shapes.wgsl';

const paintMarks = definePointwise<PackedLists>({
  name: 'drawShapes',
  wgsl: shapesWgsl,
  // Cells past the edge of `heads` have no marks.
  constants: { HEADS_BORDER: BORDERS.indexOf('transparent') },
  cpu: ({ corner: [firstColumn, firstRow], heads, marks }) => wasm.paintMarks({ heads, marks, firstColumn, firstRow }),
});

/** Lays the figures over the image, in the order that `draw` paints them. */
export function paintFigures(
  image: ImageNode,
  draw: (paint: (figure: Figure, color: Color) => void) => void,
): ImageNode {
  const lists = new CellLists(image.type);
  const space = colorimetryOf(image.type);
  let { gray } = image.type;
  draw((figure, color) => {
    gray &&= isGray(color);
    if (color[3] > 0) binFigure(lists, figure, colorIn(color, space));
  });
  const packed = lists.pack();
  if (!packed) return image;
  const { region, cost, ...values } = packed;
  const { step } = paintMarks(image, values) as PointwiseNode;
  return pointwiseNode(
    image,
    { ...(step as PointwiseStep), changes: region, cost },
    { opaque: image.type.opaque, gray },
  );
}
