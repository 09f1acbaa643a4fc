import type { KilnEngine, KilnImage, KilnLut } from 'kiln-gpu';
import { freeName } from '../ui/files.js';

export type Input = KilnImage | KilnLut;

/** On a command line, an equals sign in an input's name would be read as the end of a key. */
export function inputNameOf(fileName: string): string {
  return fileName.trim().replaceAll('=', '_');
}

/** The images and tables that steps and shaders name. A name never changes its meaning, so undo can rely on it. */
export class Inputs {
  readonly #kiln: KilnEngine;
  readonly #opened = new Map<string, { input: Input; file: File; bytes: Uint8Array }>();

  constructor(kiln: KilnEngine) {
    this.#kiln = kiln;
  }

  get(name: string): Input | undefined {
    return this.#opened.get(name)?.input;
  }

  fileOf(name: string): File | undefined {
    return this.#opened.get(name)?.file;
  }

  /** Gives the name to use: the file's own, with a number if a different file already has that one. */
  async open(file: File, kind: string): Promise<string> {
    const input = await (kind === 'lut' ? this.#kiln.openLut(file) : this.#kiln.open(file));
    const bytes = new Uint8Array(await file.arrayBuffer());
    const isTaken = (name: string): boolean => {
      const held = this.#opened.get(name)?.bytes ?? bytes;
      return held.length !== bytes.length || held.some((byte, i) => byte !== bytes[i]);
    };
    const name = freeName(inputNameOf(file.name), isTaken);
    if (!this.#opened.has(name)) this.#opened.set(name, { input, file, bytes });
    return name;
  }
}
