// Node's file calls, for paths with any bytes in them. A name on Linux need not be UTF-8, and Node would lose the
// bytes of one that is not. Here such a byte is a lone surrogate, as in Python, so it survives `node:path` and JSON.
import { isUtf8 } from 'node:buffer';
import * as sync from 'node:fs';
import * as promises from 'node:fs/promises';

const FIRST_ESCAPE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function pathOfBytes(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (text) => {
    const run = Buffer.from(text, 'latin1');
    return isUtf8(run) ? run.toString() : String.fromCharCode(...Array.from(run, (byte) => FIRST_ESCAPE + byte));
  });
}

function bytesOfPath(path: string): string | Buffer {
  const parts = path.split(ESCAPED_BYTE);
  if (parts.length === 1) return path;
  return Buffer.concat(parts.map((part, i) => Buffer.from(i % 2 ? [part.charCodeAt(0) - FIRST_ESCAPE] : part)));
}

/** The first `count` arguments are paths. */
function takingPaths<Call extends (...args: never[]) => unknown>(call: Call, count = 1): Call {
  return ((...args) => call(...args.map((it, i) => (i < count ? bytesOfPath(it) : it) as never))) as Call;
}

export const appendFileSync = takingPaths(sync.appendFileSync);
export const chmod = takingPaths(promises.chmod);
export const existsSync = takingPaths(sync.existsSync);
export const link = takingPaths(promises.link, 2);
export const lstat = takingPaths(promises.lstat);
export const lstatSync = takingPaths(sync.lstatSync);
export const mkdir = takingPaths(promises.mkdir);
export const open = takingPaths(promises.open);
export const rename = takingPaths(promises.rename, 2);
export const stat = takingPaths(promises.stat);
export const statSync = takingPaths(sync.statSync);
export const unlink = takingPaths(promises.unlink);

export async function realpath(path: string): Promise<string> {
  return pathOfBytes(await promises.realpath(bytesOfPath(path), 'buffer'));
}

export function realpathSync(path: string): string {
  return pathOfBytes(sync.realpathSync.native(bytesOfPath(path), 'buffer'));
}

export interface FolderEntry {
  readonly name: string;
  readonly type: Pick<sync.Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>;
}

export async function readFolder(path: string): Promise<FolderEntry[]> {
  const entries = await promises.readdir(bytesOfPath(path), { withFileTypes: true, encoding: 'buffer' });
  return entries.map((type) => ({ name: pathOfBytes(type.name), type }));
}
