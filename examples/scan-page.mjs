// Finds the page in a photo, and saves it flat and black on white: node scan-page.mjs photo.jpg page.png
import { createEngine } from 'kiln-gpu';
import { findDocument, scanPage } from 'kiln-gpu/vision';

const [input, output] = process.argv.slice(2);
const kiln = await createEngine();
const photo = await kiln.open(input);

const corners = await findDocument(photo);
if (!corners) throw new Error(`there is no page in ${input}`);
await scanPage(photo, corners, { mode: 'black-and-white' }).save(output);
