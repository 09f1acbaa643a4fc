import { throwIfAborted } from '../core/async/abort.js';
import { asKilnError, KilnError } from '../core/errors.js';
import { checkFileSize } from '../formats/file-checks.js';

/** Time for the browser to start on a download, before the bytes are let go. */
const DOWNLOAD_GRACE_MS = 60_000;

/** In a browser, a path is a URL. */
export async function fetchFile(url: string, maxBytes: number, signal?: AbortSignal): Promise<Uint8Array> {
  return new Uint8Array(await fetchBody(url, maxBytes, signal, (response) => response.arrayBuffer()));
}

export async function fetchBody<Body>(
  url: string,
  maxBytes: number,
  signal: AbortSignal | undefined,
  read: (response: Response) => Promise<Body>,
): Promise<Body> {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) {
      const code = response.status === 404 ? 'file-not-found' : 'read-failed';
      throw new KilnError(code, `cannot read ${url}: the server answered ${response.status}`);
    }
    checkFileSize(url, Number(response.headers.get('content-length')), maxBytes);
    return await read(response);
  } catch (error) {
    throwIfAborted(signal);
    throw asKilnError(error, 'read-failed', `cannot read ${url}`);
  }
}

/** A page has no files of its own, so it hands the bytes to the browser, which picks the folder. */
export async function download(path: string, bytes: Uint8Array): Promise<void> {
  if (typeof document === 'undefined') {
    throw new KilnError(
      'write-failed',
      `cannot save ${path} from a worker: use encode(), and post the bytes to the page`,
    );
  }
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: path.replace(/^.*[/\\]/s, '') }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}
