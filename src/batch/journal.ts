import { join } from 'node:path';
import { ignore } from '../core/async/promises.js';
import { hasCode, isPlainObject, KilnError } from '../core/errors.js';
import { checksumOf, makeFolder, readWholeFile, removeLeftovers, writeFailure, writeWholeFile } from '../node/files.js';
import { appendFileSync } from '../node/fs.js';
import { portableWay } from './paths.js';

const JOURNAL_NAME = '.kiln-journal';
const VERSION = 1;

/** What tells one state of a file from another. */
export interface Stamp {
  readonly size: number;
  /** In nanoseconds, which are too many for a number. */
  readonly modified: string;
}

/** What an output was made from, and how long it came out. */
export interface Receipt extends Stamp {
  readonly recipe: string;
  readonly bytes: number;
}

interface Paths {
  readonly input: string;
  readonly output: string;
}

/**
 * Says that an output is about to be written, and how to tell it from a stranger's file: by its checksum, or by asking
 * its job. With neither, the file there was the batch's own already.
 */
export interface Intent {
  readonly crc32?: number;
  readonly job?: string;
  /** The modification time of a stranger's file that the batch was allowed to replace. */
  readonly replaces?: string;
}

export type Note = Intent & Partial<Receipt>;

/** One line. */
type JournalEntry = Paths & Note;

/** Whether a note shows a file to be what a batch wrote, or was about to replace. */
export async function vouchesFor(note: Note | undefined, path: string, { size, modified }: Stamp): Promise<boolean> {
  if (!note) return false;
  if (note.recipe !== undefined || note.replaces === modified) return true;
  if (note.crc32 === undefined) return note.job === undefined;
  // A pipe, which has no size, would never end.
  return size > 0 && note.crc32 === (await checksumOf(path).catch(ignore));
}

/** A folder's record of the outputs that batches wrote there. docs/guides/batches.md describes the format. */
export class Journal {
  readonly #folder: string;
  readonly #path: string;
  #entries = new Map<string, JournalEntry>();
  #isTorn = false;
  #hasGrown = false;

  static async open(folder: string): Promise<Journal> {
    const journal = new Journal(folder);
    await journal.#read();
    return journal;
  }

  private constructor(folder: string) {
    this.#folder = folder;
    this.#path = join(folder, JOURNAL_NAME);
  }

  /** The last line on that output, if it was made from that input. */
  find(paths: Paths): Note | undefined {
    const { input, output } = this.#relative(paths);
    const entry = this.#entries.get(output);
    return entry?.input === input ? entry : undefined;
  }

  /** Clears up after a run that was killed while it wrote any of these outputs, or the journal. */
  async recover(files: readonly Paths[]): Promise<void> {
    const wasUnderWay = (paths: Paths): boolean => {
      const entry = this.#entries.get(this.#relative(paths).output);
      return entry !== undefined && entry.recipe === undefined;
    };
    if (this.#entries.size > 0)
      await removeLeftovers([this.#path, ...files.filter(wasUnderWay).map((it) => it.output)]);
  }

  /** Call it with the intent before the output is written, and with the receipt afterwards. */
  async record(paths: Paths, note: Intent | Receipt): Promise<void> {
    try {
      if (!this.#hasGrown) await makeFolder(this.#folder);
      const line = (this.#isTorn ? '\n' : '') + lineOf({ ...this.#relative(paths), ...note });
      this.#isTorn = true;
      // By name each time, since another batch may have replaced the file.
      appendFileSync(this.#path, line);
      [this.#isTorn, this.#hasGrown] = [false, true];
    } catch (error) {
      throw writeFailure(this.#path, error);
    }
  }

  /** Leaves one line for each output, in order. Where that fails, the longer file serves as well. */
  async compact(): Promise<void> {
    if (!this.#hasGrown) return;
    const rewrite = async (): Promise<void> => {
      await this.#read();
      const lines = Array.from(this.#entries.values(), lineOf).sort();
      await writeWholeFile(this.#path, Buffer.from(lines.join('')), { overwrite: true });
    };
    await rewrite().catch(ignore);
  }

  async #read(): Promise<void> {
    const bytes = await readWholeFile(this.#path).catch((error: unknown) => {
      if (!hasCode(error, 'file-not-found')) throw error;
    });
    const lines = new TextDecoder().decode(bytes ?? undefined).split('\n');
    this.#isTorn = lines[lines.length - 1] !== '';
    this.#entries = new Map();
    for (const entry of lines.map(parseLine)) {
      if (entry.version === VERSION) this.#entries.set(entry.output as string, entry as unknown as JournalEntry);
      else if (typeof entry.version === 'number') {
        const expected = `expected version ${VERSION}, got ${entry.version}`;
        throw new KilnError('unsupported-format', `${this.#path}: ${expected}; it needs a newer Kiln`);
      }
    }
  }

  #relative({ input, output }: Paths): Paths {
    return { output: portableWay(this.#folder, output), input: portableWay(this.#folder, input) };
  }
}

function lineOf(entry: JournalEntry): string {
  return `${JSON.stringify({ version: VERSION, ...entry })}\n`;
}

/** A line that a crash or a full disk cut short says nothing. */
function parseLine(line: string): Record<string, unknown> {
  try {
    const value = JSON.parse(line);
    return isPlainObject(value) ? value : {};
  } catch {
    return {};
  }
}
