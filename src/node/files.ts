import { createHash, randomUUID } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ignore } from '../core/async/promises.js';
import { hasCode, KilnError, reasonOf } from '../core/errors.js';
import { checkFileSize, DEFAULT_MAX_FILE_BYTES } from '../formats/file-checks.js';
import { chmod, link, lstat, mkdir, open, readFolder, realpath, rename, stat, unlink, writeFile } from './fs.js';

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: 'permission denied',
  EBUSY: 'another program has it locked',
  EDQUOT: 'the disk quota is used up',
  EEXIST: 'a part of the path is a file, not a folder',
  EFBIG: 'the file is larger than the system allows',
  EISDIR: 'it is a folder',
  ELOOP: 'its links form a loop',
  ENAMETOOLONG: 'the name is too long',
  ENOENT: 'no such file or folder',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'a part of the path is a file, not a folder',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
};

/** How Windows refuses a file that a virus scanner or an indexer has open. */
const LOCKED = ['EACCES', 'EBUSY', 'EPERM'];
/** Between tries at a locked file: 2.5 seconds in all. */
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

const LONGEST_READ = 2 ** 30;
const TEMPORARY_NAME = /^\.kiln-(\w{16})-[\w-]{36}\.tmp$/;

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

function causeOf(error: unknown): string {
  return CAUSES[codeOf(error)] ?? reasonOf(error);
}

export function readFailure(path: string, error: unknown): KilnError {
  if (error instanceof KilnError) return error;
  const code = codeOf(error) === 'ENOENT' ? 'file-not-found' : 'read-failed';
  return new KilnError(code, `cannot read ${path}: ${causeOf(error)}`, { cause: error });
}

export function writeFailure(path: string, error: unknown): KilnError {
  if (error instanceof KilnError) return error;
  return new KilnError('write-failed', `cannot write ${path}: ${causeOf(error)}`, { cause: error });
}

export function alreadyExists(path: string): KilnError {
  return new KilnError('file-exists', `${path} exists already`);
}

export function readWholeFile(path: string, maxBytes: number = DEFAULT_MAX_FILE_BYTES): Promise<Uint8Array> {
  return readFileInto(undefined, path, maxBytes);
}

/** The bytes go in `room`, if there is enough of it. */
export async function readFileInto(room: Uint8Array | undefined, path: string, maxBytes: number): Promise<Uint8Array> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    const { size } = await file.stat();
    checkFileSize(path, size, maxBytes);
    // A pipe or a device has no size to ask for.
    return await (size > 0
      ? readBytes(file, size, room)
      : readWholeStream(file.createReadStream({ autoClose: false }), path, maxBytes));
  } catch (error) {
    throw readFailure(path, error);
  } finally {
    await file?.close().catch(ignore);
  }
}

/** As a rule in one call, where readFile would come back to this thread for every half megabyte. */
async function readBytes(file: FileHandle, size: number, room: Uint8Array | undefined): Promise<Uint8Array> {
  const bytes = room && room.length >= size ? room : Buffer.allocUnsafeSlow(size);
  let filled = 0;
  while (filled < size) {
    const { bytesRead } = await file.read(bytes, filled, Math.min(size - filled, LONGEST_READ), null);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

export async function readWholeStream(
  stream: AsyncIterable<Uint8Array>,
  name: string,
  maxBytes: number,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let byteLength = 0;
  for await (const chunk of stream) {
    byteLength += chunk.length;
    checkFileSize(name, byteLength, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function refuseExisting(path: string): Promise<void> {
  if (await lstat(path).catch(ignore)) throw alreadyExists(path);
}

/** Writes under a temporary name in the same folder, then renames, so that the path never holds half a file. */
export async function writeWholeFile(
  path: string,
  bytes: Uint8Array,
  { overwrite }: { overwrite: boolean },
): Promise<void> {
  const existing = await stat(path).catch(ignore);
  const target = existing ? await targetOf(path) : path;
  const temporary = join(dirname(target), `.kiln-${markOf(target)}-${randomUUID()}.tmp`);
  try {
    // A device or a pipe, such as /dev/null, must not be replaced by a file.
    if (existing && !existing.isFile()) return await writeFile(target, bytes);
    const create = (): Promise<void> => writeFile(temporary, bytes, { flag: 'wx' });
    await create().catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw error;
      return makeFolder(dirname(target)).then(create);
    });
    if (existing) await chmod(temporary, existing.mode).catch(ignore);
    await (overwrite ? outlastLock(() => rename(temporary, target)) : renameIfAbsent(temporary, path));
  } catch (error) {
    throw writeFailure(path, error);
  } finally {
    await outlastLock(() => unlink(temporary)).catch(ignore);
  }
}

/** Takes a file with these very bytes for written already, as it is when work is done a second time. */
export async function writeOrMatchFile(
  path: string,
  bytes: Uint8Array,
  options: { overwrite: boolean },
): Promise<void> {
  await writeWholeFile(path, bytes, options).catch(async (error: unknown) => {
    const found = hasCode(error, 'file-exists') && (await readWholeFile(path, bytes.length).catch(ignore));
    if (!found || Buffer.compare(found, bytes) !== 0) throw error;
  });
}

/** Removes the temporary files of processes that were killed while they wrote these paths. */
export async function removeLeftovers(paths: Iterable<string>): Promise<void> {
  const marksByFolder = new Map<string, Set<string | undefined>>();
  for (const path of paths) {
    const target = await targetOf(path);
    marksByFolder.set(dirname(target), (marksByFolder.get(dirname(target)) ?? new Set<string>()).add(markOf(target)));
  }
  for (const [folder, marks] of marksByFolder) {
    for (const { name } of (await readFolder(folder).catch(ignore)) ?? []) {
      if (marks.has(TEMPORARY_NAME.exec(name)?.[1])) await unlink(join(folder, name)).catch(ignore);
    }
  }
}

/** Through a link, the file that it points to is the one to replace. */
function targetOf(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}

/** Says which file a temporary one is for. The name itself may be too long to add to. */
function markOf(path: string): string {
  return createHash('sha256').update(basename(path)).digest('hex').slice(0, 16);
}

// Node's recursive mkdir never returns on a file system that answers "no such folder" for one whose parent exists.
export async function makeFolder(folder: string): Promise<void> {
  if (await stat(folder).catch(ignore)) return;
  if (dirname(folder) !== folder) await makeFolder(dirname(folder));
  await mkdir(folder).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
}

async function renameIfAbsent(from: string, to: string): Promise<void> {
  try {
    // Unlike a rename, a link fails where the name is taken, even in a race.
    await link(from, to);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw alreadyExists(to);
    // Some file systems have no links.
    await refuseExisting(to);
    await outlastLock(() => rename(from, to));
  }
}

async function outlastLock(action: () => Promise<void>): Promise<void> {
  for (const ms of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      return await action();
    } catch (error) {
      if (!LOCKED.includes(codeOf(error))) throw error;
      await pause(ms);
    }
  }
  return action();
}
