import { fromPixels } from '../reference/image.js';
import * as moves from '../reference/operations/moves.js';
import * as neighbourhoods from '../reference/operations/neighbourhoods.js';
import { resize } from '../reference/operations/resize.js';
import * as warps from '../reference/operations/warps.js';
import { expectPixels } from './expectations.js';

const SPECS = { ...moves, ...neighbourhoods, ...warps, resize };

/** Checks one step against its reference. */
export async function expectStep(kiln, source, { op, ...parameters }) {
  const pixels = await kiln.fromPixels(source)[op](parameters).pixels();
  expectPixels(pixels, SPECS[op].reference(fromPixels(source), parameters), SPECS[op].compare?.(parameters));
}

/** Far quicker than `toEqual` on large arrays. */
export function sameBytes({ data: a }, { data: b }) {
  return Buffer.from(a.buffer, a.byteOffset, a.byteLength).equals(Buffer.from(b.buffer, b.byteOffset, b.byteLength));
}
