import type { KilnEngine, KilnImage, KilnLut } from 'kiln-gpu';
import { freeName } from '../ui/files.js';
import { type FileStore, fingerprintOf } from './file-store.js';

/** What stored work says of the inputs that it names, so that it gets the same files again. */
export type InputMarks = Readonly<Record<string, { readonly kind: string; readonly fingerprint: string }>>;

interface Opened {
  readonly input: KilnImage | KilnLut;
  readonly file: File;
  readonly mark: InputMarks[string];
}

/** On a command line, an equals sign in an input's name would be read as the end of a key. */
export function inputNameOf(fileName: string): string {
  return fileName.trim().replaceAll('=', '_');
}

/** The images and tables that steps and shaders name. A name never changes its meaning, so undo can rely on it. */
export class Inputs {
  readonly #kiln: KilnEngine;
  readonly #store: FileStore | undefined;
  readonly #opened = new Map<string, Opened>();

  constructor(kiln: KilnEngine, store?: FileStore) {
    this.#kiln = kiln;
    this.#store = store;
  }

  get(name: string): KilnImage | KilnLut | undefined {
    return this.#opened.get(name)?.input;
  }

  fileOf(name: string): File | undefined {
    return this.#opened.get(name)?.file;
  }

  /** Gives the name to use: the file's own, with a number if a different file already has that one. */
  async open(file: File, kind: string): Promise<string> {
    const input = await (kind === 'lut' ? this.#kiln.openLut(file) : this.#kiln.open(file));
    const fingerprint = await fingerprintOf(file);
    await this.#store?.keep(fingerprint, file);
    const name = this.#nameFor(inputNameOf(file.name), fingerprint);
    if (!this.#opened.has(name)) this.#opened.set(name, { input, file, mark: { kind, fingerprint } });
    return name;
  }

  marksOf(names: readonly unknown[]): InputMarks {
    const used = [...this.#opened].filter(([name]) => names.includes(name));
    return Object.fromEntries(used.map(([name, { mark }]) => [name, mark]));
  }

  /** Opens those that are still in the store. Gives each one's new name, since another file may have the old one here. */
  async reopen(marks: InputMarks = {}): Promise<Map<string, string>> {
    const names = new Map<string, string>();
    for (const [name, { kind, fingerprint }] of Object.entries(marks)) {
      const file = await this.#store?.find(fingerprint, name);
      const opened = file && (await this.open(file, kind).catch(() => undefined));
      names.set(name, opened ?? this.#nameFor(name, fingerprint));
    }
    return names;
  }

  #nameFor(wanted: string, fingerprint: string): string {
    return freeName(wanted, (name) => (this.#opened.get(name)?.mark.fingerprint ?? fingerprint) !== fingerprint);
  }
}

export function readMarks(stored: InputMarks = {}): InputMarks {
  return Object.fromEntries(
    Object.entries(stored).map(([name, { kind, fingerprint }]) => [name, { kind, fingerprint }]),
  );
}
