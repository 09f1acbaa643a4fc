import { dirname, extname, isAbsolute, join, normalize, parse, resolve } from 'node:path';
import { KilnError, reasonOf, show } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import { isVideoFormat } from '../formats/video/video-formats.js';
import { type OutputFormat, outputFormatOf } from './output-formats.js';
import { isFolder, wayDown } from './paths.js';
import type { Wanted } from './search.js';

const FIELDS = ['{dir}', '{name}', '{ext}'];
const FIELD = /\{\w+\}/g;
const USUAL_EXTENSIONS: Partial<Record<OutputFormat, string>> = { jpeg: 'jpg' };

/** Whether an output stands for any number of files. */
export function isPattern(output: string): boolean {
  return output.search(FIELD) >= 0 || /[/\\]$/.test(output) || isFolder(output);
}

/** Gives each input the path of its output. */
export class OutputPattern {
  /** The deepest folder that holds every output. There is none where they go beside their inputs. */
  readonly folder: string | undefined;
  /** What a folder is searched for first. */
  readonly inputs: Wanted;
  readonly #text: string;

  constructor(output: string, format: OutputFormat | undefined) {
    const fields = output.match(FIELD) ?? [];
    const unknown = fields.find((field) => !FIELDS.includes(field));
    if (unknown) throw badPattern(`${show(output)} has the unknown field ${unknown}; ${suggest(unknown, FIELDS)}`);
    const namesFolder = fields.length === 0 && (isPattern(output) || extname(output) === '');
    const extension = format ? (USUAL_EXTENSIONS[format] ?? format) : '{ext}';
    const fileName = `{name}.${extension}`;
    this.#text = namesFolder ? `${output}/{dir}/${fileName}` : /[/\\]$/.test(output) ? output + fileName : output;
    this.folder = /^\{dir\}[/\\]/.test(this.#text) ? undefined : dirname(`${this.#text.split(FIELD)[0]}x`);
    try {
      const named = format ?? (this.#text.endsWith('{ext}') ? undefined : outputFormatOf(this.#text));
      this.inputs = isVideoFormat(named) ? 'videos' : 'images';
    } catch (error) {
      throw badPattern(reasonOf(error));
    }
  }

  /** `{dir}` is the way from `base` to the input's folder. */
  pathFor(input: string, base: string): string {
    const { dir, name, ext } = parse(input);
    const way = this.folder === undefined ? dir || '.' : wayDown(base, resolve(dir));
    // SVG is never written.
    const extension = ext.slice(1).replace(/^svgz?$/i, 'png');
    const values: Record<string, string> = { '{dir}': way, '{name}': name, '{ext}': extension };
    const path = normalize(this.#text.replace(FIELD, (field) => values[field]));
    // An empty field at the start must not make the path absolute.
    return this.folder === undefined || isAbsolute(this.#text) ? path : join('.', path);
  }
}

function badPattern(message: string): KilnError {
  return new KilnError('invalid-parameter', `the output ${message}`);
}
