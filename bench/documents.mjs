// How often `findDocument` is right, on generated photos with a page and as many without. It was tuned on seeds under
// 2,000, so keep those from there up for measuring.
//
//   node bench/documents.mjs [--first SEED] [--count N] [--backend NAME] [--wrong FOLDER]

import { parseArgs } from 'node:util';
import { createEngine } from 'kiln-gpu';
import { findDocument } from 'kiln-gpu/vision';
import { deskPhoto, worstCornerError } from '../test/support/desk/photos.js';

/** The most for the shares of pages that are missed, and of empty photos in which one is found. */
const MOST_WRONG = 0.05;
/** A corner may be off by this share of the photo's diagonal. */
const TOLERANCE = 0.01;

const text = (value) => ({ type: 'string', default: value });
const options = { first: text('2000'), count: text('100'), backend: text('auto'), wrong: { type: 'string' } };
const { values } = parseArgs({ options });
const [first, count] = [Number(values.first), Number(values.count)];
const kiln = await createEngine({ backend: values.backend });

for (const hasPage of [true, false]) {
  const wrong = [];
  for (let seed = first; seed < first + count; seed++) {
    const { jpeg, corners } = await deskPhoto(seed, { hasPage });
    const photo = await kiln.open(jpeg);
    const found = await findDocument(photo);
    const reach = TOLERANCE * Math.hypot(photo.width, photo.height);
    if (hasPage ? found && worstCornerError(found, corners) <= reach : !found) continue;
    wrong.push(seed);
    if (!values.wrong) continue;
    const name = `${values.wrong}/${hasPage ? 'page' : 'none'}-${seed}`;
    await photo.save(`${name}.png`, { overwrite: true });
    if (found) await photo.rectify(found).save(`${name}-found.png`, { overwrite: true });
  }
  console.log(
    `${hasPage ? 'with' : 'without'} a page: ${count - wrong.length} of ${count} right; wrong: ${wrong.join(' ')}`,
  );
  if (wrong.length > MOST_WRONG * count) process.exitCode = 1;
}
await kiln.dispose();
