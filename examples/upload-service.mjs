// A service that turns an uploaded photo into the pictures that a site needs: node upload-service.mjs folder [port]
//   curl --data-binary @photo.jpg http://127.0.0.1:8080/photos
// It answers with their paths in the folder, which any web server can then serve.
import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createEngine } from 'kiln-gpu';

const [folder, port = 8080] = process.argv.slice(2);
const MOST_BYTES = 20_000_000;
const MOST_PIXELS = 50_000_000;
const SIDES = { small: 320, medium: 800, large: 1600 };
const BANNER = { width: 1200, height: 630 };
/** By the code of Kiln's error. Any other is the service's own fault. */
const STATUSES = { 'damaged-file': 400, 'too-large': 413, 'unsupported-format': 415 };

const kiln = await createEngine({ maxPixels: MOST_PIXELS });
const text = await kiln.fromText('© Example Gallery', { size: 64, bold: true, color: 'white' });
const watermark = { image: text.dropShadow({ blur: 3, y: 2 }), gravity: 'bottom-right', margin: '2%', scale: 0.25 };

function picturesOf(photo) {
  const marked = (side) =>
    photo.resize({ width: side, height: side, fit: 'inside', enlarge: false }).composite(watermark);
  return {
    ...Object.fromEntries(Object.entries(SIDES).map(([name, side]) => [name, marked(side)])),
    banner: photo.resize({ ...BANNER, position: 'attention' }).composite(watermark),
    avatar: photo.resize({ width: 128, height: 128, position: 'attention' }).roundCorners('50%'),
  };
}

async function store(upload, signal) {
  // The height keeps a panorama large enough for the banner.
  const shrinkTo = { width: SIDES.large, height: BANNER.height };
  const pictures = picturesOf(await kiln.open(upload, { shrinkTo, signal }));
  // These kinds hold the copyright. The place is left out of them unless 'location' is listed too.
  const encode = ([name, picture]) => [name, picture.encode('webp', { keepMetadata: ['exif', 'xmp'] })];
  // One request: the photo goes to the GPU once, and nothing is written unless all of it worked.
  const files = await kiln.run(Object.fromEntries(Object.entries(pictures).map(encode)), { signal });
  const [id, listing] = [randomUUID(), {}];
  await mkdir(join(folder, id), { recursive: true });
  for (const [name, { width, height }] of Object.entries(pictures)) {
    listing[name] = { path: `${id}/${name}.webp`, width, height };
    await writeFile(join(folder, listing[name].path), files[name]);
  }
  return listing;
}

/** Gives a status and a body. */
async function answer(request, signal) {
  if (request.method !== 'POST' || request.url !== '/photos') return [404, { error: 'POST a photo to /photos' }];
  // Node reads no more than the stated length, so the limit holds before any byte is kept.
  const length = Number(request.headers['content-length']);
  if (Number.isNaN(length)) return [411, { error: 'the upload needs a Content-Length' }];
  if (length > MOST_BYTES) return [413, { error: `the upload has ${length} bytes, and the limit is ${MOST_BYTES}` }];
  try {
    return [201, await store(await buffer(request), signal)];
  } catch (error) {
    if (STATUSES[error.code]) return [STATUSES[error.code], { error: error.message }];
    if (!signal.aborted) console.error(error);
    return [500, { error: 'the photo could not be stored' }];
  }
}

const server = createServer(async (request, response) => {
  // Work stops when its client hangs up.
  const client = new AbortController();
  response.on('close', () => client.abort());
  const [status, body] = await answer(request, client.signal);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});
server.listen(port, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/photos`));
