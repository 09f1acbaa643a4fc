import { BORDERS } from '../../../core/abi.js';
import { type Color, isGray } from '../../../core/color.js';
import { colorIn } from '../../../core/color-spaces.js';
import * as wasm from '../../../generated/entries.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { colorimetryOf } from '../../../graph/types.js';
import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import { binFigure, type Figure } from './binning.js';
import { CellLists, type PackedLists } from './cell-lists.js';
import shapesWgsl from './shapes.wgsl';

const paintMarks = definePointwise<PackedLists & { areGray: boolean }>({
  name: 'drawShapes',
  wgsl: shapesWgsl,
  // Cells past the edge of `heads` have no marks.
  constants: { HEADS_BORDER: BORDERS.indexOf('transparent') },
  cpu: ({ corner: [firstColumn, firstRow], heads, marks }) => wasm.paintMarks({ heads, marks, firstColumn, firstRow }),
  cost: ({ vectorsPerCell }) => 2 + Math.ceil(10 * vectorsPerCell),
  changes: (_, { painted }) => painted,
  result: ({ opaque, gray }, { areGray }) => ({ opaque, gray: gray && areGray }),
});

/** Lays the figures over the image, in the order that `draw` paints them. */
export function paintFigures(
  image: ImageNode,
  draw: (paint: (figure: Figure, color: Color) => void) => void,
): ImageNode {
  const lists = new CellLists(image.type);
  const space = colorimetryOf(image.type);
  let areGray = true;
  draw((figure, color) => {
    areGray &&= isGray(color);
    if (color[3] > 0) binFigure(lists, figure, colorIn(color, space));
  });
  const packed = lists.pack();
  return packed ? paintMarks(image, { ...packed, areGray }) : image;
}
