import { number } from '../../core/parameters.js';
import { applyLookup } from '../../kernels/color/lut/lut.js';
import { colorTable } from '../inputs.js';
import { defineOperation } from '../operation.js';

export const lut = defineOperation({
  summary: 'Looks each colour up in a table from a .cube file.',
  details:
    'A 1D table is interpolated linearly, and a 3D one tetrahedrally. In a file with both, the 1D table applies first. ' +
    "A value outside the table's domain takes that of its edge.",
  parameters: {
    table: colorTable('The table.'),
    amount: number(0, 1, "How far each colour moves towards the table's.").in('%').default(1),
  },
  bare: 'table',
  example: { table: 'look' },
  lower: (image, { table, amount }) => applyLookup(image, 'lut', table, [amount, amount, amount]),
});
