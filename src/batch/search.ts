import { dirname, extname, join, resolve } from 'node:path';
import { throwIfAborted } from '../core/async/abort.js';
import { ignore } from '../core/async/promises.js';
import { KilnError } from '../core/errors.js';
import { identify } from '../formats/signatures.js';
import { identifyVideo, VIDEO_HEAD_BYTES } from '../formats/video/video-formats.js';
import { readFailure } from '../node/files.js';
import { type FolderEntry, open, readFolder, realpath, stat } from '../node/fs.js';
import { commonFolder, isGlob, isWithin, portableWay } from './paths.js';

/** A file to convert or, with `error`, a place that could not be searched. */
export interface Found {
  readonly path: string;
  /** Whether the caller named this very file. */
  readonly isNamed: boolean;
  readonly error?: KilnError;
}

export interface Findings {
  readonly found: readonly Found[];
  /** The deepest folder that holds every place that was named. It is empty where they lie on several drives. */
  readonly base: string;
  /** How many files were passed over as no images. */
  readonly ignored: number;
}

export type Wanted = 'images' | 'videos';

export interface SearchOptions {
  /**
   * What to take from a folder. One that has none of that kind gives the other. None gives both, since a batch that was
   * finished before there were videos must stay finished.
   */
  readonly wanted: Wanted;
  /** A folder that is not searched, unless it is named itself. */
  readonly except: string | undefined;
  readonly signal?: AbortSignal;
}

/** Which paths below a folder are wanted. */
interface Filter {
  readonly depth: number;
  readonly hidden: boolean;
  readonly byKind: boolean;
  matches(relativePath: string): boolean;
}

/** Photos that most installs cannot read are among them, since a failure says more than silence. */
export const IMAGE_NAME = /\.(jpe?g|jpe|jfif|a?png|webp|avif|gif|tiff?|bmp|p[bgpan]m|hei[cf]|jxl|jp2)$/i;
/** A GIF is both. */
const VIDEO_NAME = /\.(mp4|m4v|mov|webm|mkv|y4m|gif)$/i;
const WHOLE_FOLDER: Filter = { depth: Number.POSITIVE_INFINITY, hidden: false, byKind: true, matches: () => true };

/** Turns files, folders and globs into files, in the order of the places and then of the names, each once. */
export async function search(places: readonly string[], { except, wanted, signal }: SearchOptions): Promise<Findings> {
  const found = new Map<string, Found>();
  const excepted = except === undefined ? undefined : await realpath(except).catch(() => undefined);
  let base: string | undefined;
  let ignored = 0;
  for (const place of places) {
    const { folder, filter } = await interpret(place);
    base = commonFolder(base ?? resolve(folder), resolve(folder));
    if (!filter) {
      found.set(resolve(place), { path: place, isNamed: true });
      continue;
    }
    let walk = await new Walk(filter, wanted, excepted, signal).run(folder);
    if (walk.found.length === 0 && walk.ignored > 0) {
      walk = await new Walk(filter, wanted === 'images' ? 'videos' : 'images', excepted, signal).run(folder);
    }
    ignored += walk.ignored;
    for (const file of walk.found) if (!found.has(resolve(file.path))) found.set(resolve(file.path), file);
    if (walk.found.length > 0) continue;
    const error = new KilnError('file-not-found', `no images ${folder === place ? 'are in' : 'match'} ${place}`);
    found.set(resolve(place), { path: place, isNamed: true, error });
  }
  return { found: [...found.values()], base: base ?? resolve(), ignored };
}

/** A name that exists is never taken as a glob, whatever brackets it has. */
async function interpret(place: string): Promise<{ folder: string; filter?: Filter }> {
  const entry = await stat(place).catch(ignore);
  if (entry?.isDirectory()) return { folder: place, filter: WHOLE_FOLDER };
  if (entry || !isGlob(place)) return { folder: dirname(place) };
  // Nor are the folders at its start.
  let folder = dirname(place);
  while (folder !== dirname(folder) && !(await stat(folder).catch(ignore))) folder = dirname(folder);
  const glob = portableWay(folder, place);
  const { default: picomatch } = await import('picomatch');
  // Parentheses are common in names, and shells take them as they are.
  const matches = picomatch(glob.replace(/(?<!\\)[()|]/g, '\\$&'), { nocase: true, nonegate: true });
  const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').length;
  return { folder, filter: { depth, hidden: /(^|[/{,])\./.test(glob), byKind: glob.endsWith('*'), matches } };
}

/** One search of a folder. It follows links, but enters no folder twice. */
class Walk {
  readonly found: Found[] = [];
  ignored = 0;
  readonly #filter: Filter;
  readonly #wanted: Wanted;
  readonly #signal: AbortSignal | undefined;
  readonly #entered: Set<string | undefined>;
  /** They wait, so that a folder which has a name of its own is found by that. */
  readonly #linkedFolders: [path: string, way: string[]][] = [];

  constructor(filter: Filter, wanted: Wanted, excepted: string | undefined, signal: AbortSignal | undefined) {
    this.#filter = filter;
    this.#wanted = wanted;
    this.#signal = signal;
    this.#entered = new Set([excepted]);
  }

  async run(folder: string): Promise<this> {
    const start = (await realpath(folder).catch(ignore)) ?? folder;
    this.#entered.delete(start);
    await this.#enter(folder, []);
    for (const [path, way] of this.#linkedFolders) {
      // A link to a folder above would bring in all that lies beside this one.
      if (!isWithin((await realpath(path).catch(ignore)) ?? path, start)) await this.#enter(path, way);
    }
    return this;
  }

  async #enter(folder: string, way: readonly string[]): Promise<void> {
    throwIfAborted(this.#signal);
    let entries: FolderEntry[];
    try {
      const real = await realpath(folder);
      if (this.#entered.has(real)) return;
      this.#entered.add(real);
      entries = await readFolder(folder);
    } catch (error) {
      this.found.push({ path: folder, isNamed: false, error: readFailure(folder, error) });
      return;
    }
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (this.#filter.hidden || !entry.name.startsWith('.')) {
        await this.#visit(entry.type, join(folder, entry.name), [...way, entry.name]);
      }
    }
  }

  async #visit(entry: FolderEntry['type'], path: string, way: string[]): Promise<void> {
    const { depth, byKind, matches } = this.#filter;
    const target = entry.isSymbolicLink() ? await stat(path).catch(ignore) : entry;
    if (target?.isDirectory()) {
      if (way.length >= depth) return;
      if (entry.isSymbolicLink()) this.#linkedFolders.push([path, way]);
      else await this.#enter(path, way);
    } else if (matches(way.join('/'))) {
      // A broken link with an image's name is kept, to be reported. A pipe would never end.
      const isWanted = target?.isFile() !== false && (!byKind || (await isOfKind(path, this.#wanted)));
      if (isWanted) this.found.push({ path, isNamed: false });
      else this.ignored++;
    }
  }
}

/** By its extension or, where it has none, by its content. Cameras' raw files would pass for TIFF by theirs. */
async function isOfKind(path: string, kind: Wanted): Promise<boolean> {
  if (extname(path) !== '') return (kind === 'images' ? IMAGE_NAME : VIDEO_NAME).test(path);
  const head = await readHead(path);
  return kind === 'images' ? (identify(head)?.reader ?? 'none') !== 'none' : identifyVideo(head) !== undefined;
}

/** A file with an image's name is not looked into, which would slow every photo. Nor is a pipe, which has no size. */
export async function isVideoFile(path: string, size: number): Promise<boolean> {
  return size > 0 && !IMAGE_NAME.test(path) && identifyVideo(await readHead(path)) !== undefined;
}

/** It is empty where the file cannot be read. */
async function readHead(path: string): Promise<Uint8Array> {
  const file = await open(path).catch(ignore);
  const head = await file?.read(new Uint8Array(VIDEO_HEAD_BYTES)).catch(ignore);
  await file?.close();
  return head?.buffer.subarray(0, head.bytesRead) ?? new Uint8Array();
}
