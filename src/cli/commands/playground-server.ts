import { readdir, readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import type { LoadedFile } from '../../runtime/codecs.js';

export const LOOPBACK = '127.0.0.1';

interface StaticFile {
  readonly type: string;
  readonly body: Uint8Array | string;
}

const TEXT = 'text/plain; charset=utf-8';
const MEDIA_TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  // No other site may embed the user's file, or the page.
  'cross-origin-resource-policy': 'same-origin',
  'x-frame-options': 'DENY',
  // An isolated page's workers share memory.
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

/** Any port, since a tunnel may change it. Another name means that some site has pointed its own at this machine. */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** All that it gives out is read here, so that no request's text ever reaches the file system. */
export async function createPlaygroundServer(folder: string, file?: LoadedFile): Promise<Server> {
  const resources = new Map<string, StaticFile>();
  for (const name of await readdir(folder)) {
    resources.set(`/${name}`, { type: MEDIA_TYPES[extname(name)] ?? TEXT, body: await readFile(join(folder, name)) });
  }
  let page = await readFile(join(folder, 'index.html'), 'utf8');
  if (file) {
    // A type that no browser runs or shows, whatever the file holds.
    resources.set('/file', { type: 'application/octet-stream', body: file.bytes });
    page = page.replace('</head>', `<meta name="kiln-file" content="${encodeURIComponent(file.name)}"></head>`);
  }
  for (const path of ['/', '/index.html']) resources.set(path, { type: MEDIA_TYPES['.html'], body: page });
  return createServer((request, response) => answer(resources, request, response));
}

function answer(resources: ReadonlyMap<string, StaticFile>, request: IncomingMessage, response: ServerResponse): void {
  const send = (status: number, { type, body }: StaticFile): void => {
    response.writeHead(status, { ...HEADERS, 'content-type': type, 'content-length': Buffer.byteLength(body) });
    response.end(body);
  };
  const resource = resources.get((request.url ?? '').split('?')[0]);
  if (!LOCAL_HOST.test(request.headers.host ?? '')) {
    send(403, { type: TEXT, body: `The playground answers only to ${LOOPBACK} and localhost.\n` });
  } else if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.setHeader('allow', 'GET, HEAD');
    send(405, { type: TEXT, body: 'The playground takes nothing in.\n' });
  } else send(resource ? 200 : 404, resource ?? { type: TEXT, body: 'Not found.\n' });
}
