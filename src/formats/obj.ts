import { KilnError, show } from '../core/errors.js';
import { bytesOf } from '../core/memory.js';
import { invalidParameter } from '../core/parameters.js';
import { decodeText, parseDecimal } from '../core/text.js';
import { triangulate } from './polygon.js';

/** A mesh as `parseObj` gives it, and as `createMesh` takes it. */
export interface ObjMesh {
  positions: Float32Array;
  /** Absent where no face has normals, and zero at corners that have none. */
  normals?: Float32Array;
  /** Absent where no face has texture coordinates. */
  uvs?: Float32Array;
  indices: Uint32Array;
}

/** The format's other statements: groups, materials, points, lines and free-form geometry. */
const SKIPPED = new Set(
  `o g s mg usemtl mtllib usemap maplib p l vp vc vw cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con
  bevel c_interp d_interp lod shadow_obj trace_obj ctech stech call csh bsp bzp cdc cdp res`.split(/\s+/),
);

/** How C libraries print a value that is not finite. Exporters leave such normals on faces with no area. */
const NOT_FINITE = /^[+-]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+)$/i;
const CORNER = /^([+-]?\d+)(?:\/([+-]?\d+)?(?:\/([+-]?\d+)?)?)?$/;

/** In the order that a face's corner names them. */
const LISTS = [
  { keyword: 'v', noun: 'vertex', fewest: 3, size: 3 },
  { keyword: 'vt', noun: 'texture coordinate', fewest: 1, size: 2 },
  { keyword: 'vn', noun: 'normal', fewest: 3, size: 3 },
] as const;

/** An index from 0 into each of the lists, or -1. */
type Corner = readonly number[];

/**
 * Reads the faces of a Wavefront OBJ file as one triangle mesh. Materials, groups, lines and curves are skipped.
 * `name` is what errors call the file.
 */
export function parseObj(source: string | Uint8Array | ArrayBuffer, name = 'the OBJ data'): ObjMesh {
  const reader = new ObjReader(name);
  const lines = textOf(source, name).split(/\r\n?|\n/);
  for (let i = 0; i < lines.length; i++) {
    const lineNumber = i + 1;
    const words = wordsOf(lines[i]);
    if (words.length === 0) continue;
    // A path may end in a backslash too, and must not swallow the next statement.
    while (words.at(-1)?.endsWith('\\') && i + 1 < lines.length && !/^\s*(v[tn]?|f)\s/.test(lines[i + 1])) {
      const last = (words.pop() as string).slice(0, -1);
      for (const word of wordsOf(`${last} ${lines[++i]}`)) words.push(word);
    }
    if (words.length > 0) reader.readStatement(words, lineNumber);
  }
  return reader.finish();
}

function textOf(source: unknown, name: string): string {
  if (typeof source === 'string') return source;
  if (ArrayBuffer.isView(source)) return decodeText(bytesOf(source), name);
  if (source instanceof ArrayBuffer) return decodeText(new Uint8Array(source), name);
  throw invalidParameter('parseObj', 'the source', 'the text or bytes of a file', source);
}

function wordsOf(line: string): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: some tools end a file with NULs or a DOS end mark
  return line.replace(/(^|\s)#.*/s, '').match(/[^\s\0\x1a]+/g) ?? [];
}

class ObjReader {
  readonly #name: string;
  readonly #lists: number[][] = LISTS.map(() => []);
  readonly #corners: Corner[] = [];
  /** For each of the corners, the first line that names it. */
  readonly #lines: number[] = [];
  readonly #cornerNumbers = new Map<string, number>();
  readonly #faces: number[][] = [];

  constructor(name: string) {
    this.#name = name;
  }

  readStatement([keyword, ...words]: readonly string[], line: number): void {
    const list = LISTS.findIndex((it) => it.keyword === keyword);
    if (list >= 0) this.#readNumbers(list, words, line);
    else if (keyword === 'f' || keyword === 'fo') this.#readFace(words, line);
    else if (!SKIPPED.has(keyword)) throw this.#broken(line, 'a statement such as v, vt, vn or f', show(keyword));
  }

  finish(): ObjMesh {
    if (this.#faces.length === 0) {
      throw new KilnError('damaged-file', `${this.#name} has no faces: expected at least one f line`);
    }
    const [positions, uvs, normals] = LISTS.map((_, list) => this.#gather(list));
    const indices = Uint32Array.from(this.#faces.flatMap((face) => triangulate(face, positions as Float32Array)));
    return { positions: positions as Float32Array, ...(normals && { normals }), ...(uvs && { uvs }), indices };
  }

  /** Further numbers, a weight or a colour, are checked and dropped. */
  #readNumbers(list: number, words: readonly string[], line: number): void {
    const { keyword, fewest, size } = LISTS[list];
    if (words.length < fewest) throw this.#broken(line, `${fewest} or more numbers after ${keyword}`, words.length);
    const numbers = words.map((word) => {
      const value = Math.fround(parseDecimal(word));
      if (Number.isFinite(value)) return value;
      if (keyword !== 'v' && NOT_FINITE.test(word)) return 0;
      throw this.#broken(line, 'a finite number', show(word));
    });
    for (let i = 0; i < size; i++) this.#lists[list].push(numbers[i] ?? 0);
  }

  #readFace(words: readonly string[], line: number): void {
    if (words.length < 3) throw this.#broken(line, 'a face of 3 or more corners', words.length);
    this.#faces.push(words.map((word) => this.#readCorner(word, line)));
  }

  /** Corners that agree in all three indices become one vertex of the mesh. */
  #readCorner(word: string, line: number): number {
    const parts = CORNER.exec(word);
    if (!parts) throw this.#broken(line, 'a corner such as 1, 1/2, 1//3 or 1/2/3', show(word));
    const corner = LISTS.map(({ noun, size }, list) => {
      const written = Number(parts[list + 1] ?? 0);
      // Some exporters write 0 for a normal or a texture coordinate that is not there.
      if (written > 0 || (written === 0 && list > 0)) return written - 1;
      const count = this.#lists[list].length / size;
      if (written < 0 && count + written >= 0) return count + written;
      throw this.#broken(line, `a ${noun} number from 1 up, or back to -${count}`, written);
    });
    const key = corner.join();
    const known = this.#cornerNumbers.get(key);
    if (known !== undefined) return known;
    this.#cornerNumbers.set(key, this.#corners.length);
    this.#lines.push(line);
    return this.#corners.push(corner) - 1;
  }

  /** Indices are checked only now, since a face may come before its vertices. */
  #gather(list: number): Float32Array | undefined {
    const { noun, size } = LISTS[list];
    const numbers = this.#lists[list];
    if (this.#corners.every((corner) => corner[list] < 0)) return undefined;
    const gathered = new Float32Array(size * this.#corners.length);
    for (const [i, { [list]: index }] of this.#corners.entries()) {
      if (index * size >= numbers.length) {
        throw this.#broken(this.#lines[i], `a ${noun} number of at most ${numbers.length / size}`, index + 1);
      }
      if (index >= 0) for (let k = 0; k < size; k++) gathered[size * i + k] = numbers[size * index + k];
    }
    return gathered;
  }

  #broken(line: number, expected: string, got: string | number): KilnError {
    return new KilnError('damaged-file', `${this.#name}, line ${line}: expected ${expected}, got ${got}`);
  }
}
