import { type KilnError, show } from '../../core/errors.js';
import { damagedFile } from '../file-checks.js';
import { latin1 } from '../signatures.js';

const [TAB, LINE_FEED, RETURN, SPACE, HASH, ZERO] = Array.from('\t\n\r #0', (it) => it.charCodeAt(0));
const LONGEST_WORD = 32;

/** Reads the text of a Netpbm file: words and numbers, with white space and comments between them. */
export class Scanner {
  /** Past the two bytes that name the format. */
  #at = 2;
  readonly #bytes: Uint8Array;
  readonly name: string;

  constructor(bytes: Uint8Array, name: string) {
    this.#bytes = bytes;
    this.name = name;
  }

  get remaining(): number {
    return this.#bytes.length - this.#at;
  }

  /** `what` is for the message. */
  number(what: string): number {
    this.#skipGap();
    const start = this.#at;
    let value = 0;
    for (let digit = this.#digit(); digit >= 0 && digit <= 9; digit = this.#digit()) {
      value = 10 * value + digit;
      this.#at++;
    }
    if (this.#at > start && this.#isAtGap()) return value;
    this.#at = start;
    throw this.#unexpected(what);
  }

  /** Bits need no space between them. */
  bit(): number {
    this.#skipGap();
    const digit = this.#digit();
    if (digit !== 0 && digit !== 1) throw this.#unexpected('0 or 1');
    this.#at++;
    return digit;
  }

  /** It is empty at the end of the file. */
  word(): string {
    this.#skipGap();
    const start = this.#at;
    while (!this.#isAtGap() && this.#at < start + LONGEST_WORD) this.#at++;
    return latin1(this.#bytes.subarray(start, this.#at));
  }

  skipToLineEnd(): void {
    while (this.remaining > 0 && this.#bytes[this.#at] !== LINE_FEED && this.#bytes[this.#at] !== RETURN) this.#at++;
  }

  /** What follows the one byte of white space that ends the header. It should be `byteLength` long. */
  binaryPart(byteLength: number): Uint8Array {
    if (this.#bytes[this.#at] === HASH) this.skipToLineEnd();
    const rest = this.#bytes.subarray(this.#at);
    // Some Windows programs end the header with two bytes. Only the length tells the second from a pixel.
    const endsInPair = rest[0] === RETURN && rest[1] === LINE_FEED && rest.length === byteLength + 2;
    return rest.subarray(endsInPair ? 2 : 1);
  }

  #digit(): number {
    return this.#bytes[this.#at] - ZERO;
  }

  #isAtGap(): boolean {
    const byte = this.#bytes[this.#at];
    return this.remaining === 0 || byte === SPACE || byte === HASH || (byte >= TAB && byte <= RETURN);
  }

  #skipGap(): void {
    while (this.remaining > 0 && this.#isAtGap()) {
      if (this.#bytes[this.#at] === HASH) this.skipToLineEnd();
      else this.#at++;
    }
  }

  #unexpected(what: string): KilnError {
    const word = this.word();
    return damagedFile(this.name, `expected ${what}, got ${word ? show(word) : 'the end of the file'}`);
  }
}
