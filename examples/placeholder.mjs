// A placeholder of about 25 bytes, which a page shows until the photo has come: node placeholder.mjs photo.jpg preview.png
// It needs the thumbhash package.
import { createEngine } from 'kiln-gpu';
import { rgbaToThumbHash, thumbHashToRGBA } from 'thumbhash';

const [input, output] = process.argv.slice(2);
/** The most that ThumbHash takes. */
const BOX = { width: 100, height: 100 };

const kiln = await createEngine();
const photo = await kiln.open(input, { shrinkTo: BOX });
const { width, height, data } = await photo.resize({ ...BOX, fit: 'inside' }).pixels({ format: 'u8' });
const hash = rgbaToThumbHash(width, height, data);
console.log(Buffer.from(hash).toString('base64'));

// What the page will show.
const { w, h, rgba } = thumbHashToRGBA(hash);
await kiln.fromPixels({ width: w, height: h, data: rgba }).resize({ scale: 10 }).save(output);
