import { createHash, randomUUID } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { ignore } from '../core/async/promises.js';
import { hasCode, KilnError, reasonOf } from '../core/errors.js';
import { checkFileSize, DEFAULT_MAX_FILE_BYTES } from '../formats/file-checks.js';
import type { ByteSink } from '../formats/video/byte-file.js';
import { chmod, link, lstat, mkdir, open, readFolder, realpath, rename, stat, unlink } from './fs.js';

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

const LONGEST_TRANSFER = 2 ** 30;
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

export function readWholeFile(path: string, maxBytes?: number): Promise<Uint8Array> {
  return readFileInto(undefined, path, maxBytes);
}

/** The bytes go in `room`, if there is enough of it. */
export async function readFileInto(
  room: Uint8Array | undefined,
  path: string,
  maxBytes = DEFAULT_MAX_FILE_BYTES,
): Promise<Uint8Array> {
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
  return bytes.subarray(0, await fillFrom(file, bytes.subarray(0, size), 0));
}

/** Gives how many bytes there were, which is fewer only where the file ends. */
export async function fillFrom(file: FileHandle, into: Uint8Array, position: number): Promise<number> {
  let filled = 0;
  while (filled < into.length) {
    const length = Math.min(into.length - filled, LONGEST_TRANSFER);
    const { bytesRead } = await file.read(into, filled, length, position + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return filled;
}

export async function readWholeStream(
  stream: AsyncIterable<Uint8Array>,
  name: string,
  maxBytes = DEFAULT_MAX_FILE_BYTES,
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

/** A file that is being written under a temporary name in its folder, so that its path never holds half of it. */
export interface PendingFile extends ByteSink {
  /** Where the bytes are until then. A device or a pipe is written directly, and has none. */
  readonly temporary: string | undefined;
  /** Gives it its name. */
  commit(options: { overwrite: boolean }): Promise<void>;
}

/** Unless `use` commits the file, nothing is left of it. */
export async function withPendingFile(path: string, use: (file: PendingFile) => Promise<void>): Promise<void> {
  const fail = (error: unknown): Promise<never> => Promise.reject(writeFailure(path, error));
  const existing = await stat(path).catch(ignore);
  const target = existing ? await targetOf(path) : path;
  // A device or a pipe, such as /dev/null, must not be replaced by a file.
  const isFile = existing?.isFile() ?? true;
  const temporary = isFile ? join(dirname(target), `.kiln-${markOf(target)}-${randomUUID()}.tmp`) : undefined;
  const handle = await (temporary ? createInFolder(temporary) : open(target, 'w')).catch(fail);

  async function write(bytes: Uint8Array, position: number): Promise<void> {
    for (let done = 0; done < bytes.length; ) {
      const length = Math.min(bytes.length - done, LONGEST_TRANSFER);
      done += (await handle.write(bytes, done, length, temporary ? position + done : null)).bytesWritten;
    }
  }
  async function commit({ overwrite }: { overwrite: boolean }): Promise<void> {
    await handle.close();
    if (!temporary) return;
    if (existing) await chmod(temporary, existing.mode).catch(ignore);
    await (overwrite ? outlastLock(() => rename(temporary, target)) : renameIfAbsent(temporary, path));
  }
  try {
    await use({
      kind: temporary ? 'file' : 'pipe',
      temporary,
      write: (bytes, position) => write(bytes, position).catch(fail),
      commit: (options) => commit(options).catch(fail),
    });
  } finally {
    await handle.close().catch(ignore);
    if (temporary) await outlastLock(() => unlink(temporary)).catch(ignore);
  }
}

function createInFolder(path: string): Promise<FileHandle> {
  return open(path, 'wx').catch(async (error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    await makeFolder(dirname(path));
    return open(path, 'wx');
  });
}

export function writeWholeFile(path: string, bytes: Uint8Array, options: { overwrite: boolean }): Promise<void> {
  return withPendingFile(path, (file) => file.write(bytes, 0).then(() => file.commit(options)));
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

/** A regular file's CRC-32, for which it is read in parts. */
export async function checksumOf(path: string): Promise<number> {
  let sum = 0;
  for await (const part of (await open(path)).createReadStream({ highWaterMark: 2 ** 20 })) sum = crc32(part, sum);
  return sum;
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
