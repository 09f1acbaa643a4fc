import { accessSync, constants, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, extname, join, sep } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

const OFFLINE = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
// With the first of these alone, drawing to a canvas loses the device.
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
];
const NO_GPU = ['--disable-gpu', '--disable-software-rasterizer'];

const MEDIA_TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The program that KILN_CHROMIUM names, or else the first on the PATH. */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return process.env.KILN_CHROMIUM || NAMES.flatMap((name) => folders.map((it) => join(it, name))).find(isProgram);
}

/** A headless browser, which the caller closes. With `webgpu` it has a software adapter, and without it no GPU at all. */
export function launchChromium({ webgpu, args = [] }) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('the browser tests need Chromium on the PATH, or its path in KILN_CHROMIUM');
  return chromium.launch({ executablePath, args: [...OFFLINE, ...(webgpu ? SOFTWARE_WEBGPU : NO_GPU), ...args] });
}

/**
 * Opens `url` in a new context, with Playwright's `options` for one. The page's `problems` lists its uncaught errors,
 * and its `requested` the paths that it and its workers have asked for.
 */
export async function openPage(browser, url, options) {
  const page = await browser.newPage(options);
  Object.assign(page, { problems: [], requested: [] });
  page.on('pageerror', (error) => page.problems.push(error.message));
  page.context().on('request', (request) => page.requested.push(new URL(request.url()).pathname));
  await page.goto(url);
  return page;
}

/** Serves a folder on loopback. `pages` gives other paths' content or handlers, and `isolated` makes it cross-origin isolated. */
export async function serve(folder, { pages = {}, isolated = false } = {}) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const path = pathname.endsWith('/') ? `${pathname}index.html` : pathname;
    if (typeof pages[path] === 'function') return pages[path](request, response);
    try {
      const body = pages[path] ?? readFileSync(join(folder, path.replaceAll('/', sep)));
      const type = MEDIA_TYPES[extname(path)] ?? 'application/octet-stream';
      response.writeHead(200, { 'content-type': type, ...(isolated && ISOLATION) }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
