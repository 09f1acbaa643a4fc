// Does to a linked shader what a driver would do itself, but slowly: it inlines each function before it looks at the
// constants. So branches that constants decide are dropped here, and the loops marked `@unroll` are written out.
import { declarationOf, type ParsedSource, parseSource } from './declarations.js';
import { evaluateCount, evaluateTruth } from './evaluate.js';
import { endOf, type Token } from './tokens.js';

/** Longer code takes too long to compile, so the outer loops of a large nest stay loops. */
const LONGEST_UNROLLED = 24_000;
/** Where the parts of `@unroll for (var i = 0; i < COUNT; i++) {` lie, in tokens from its start. */
const [FOR_AT, NAME_AT, COUNT_AT] = [2, 5, 11];
/** Only conditions on whole numbers and truths are decided, since floats might round otherwise on the device. */
const EXACT_TOKEN = /^(\d+[iu]?|true|false|\W)$/;

export interface Specializing {
  /** Software drivers run loops as fast as straight code, and compile them far sooner. */
  readonly unrolls: boolean;
  /** Only for Kiln's own code, which hides no constant, overflows none, and has no loop whose one exit is dead. */
  readonly dropsBranches: boolean;
}

/** The value of each loop's variable, in one round of the loops that are being written out. */
type Rounds = ReadonlyMap<string, number>;

interface Statement {
  readonly text: string;
  /** The index of its last token. */
  readonly last: number;
  /** Nothing after it can run. */
  readonly returns?: boolean;
}

/**
 * With `unrolls`, each `@unroll for (var i = 0; i < COUNT; i++) { … }` becomes a block for each round, in which `i` is a
 * constant, so that the arrays which it indexes live in registers. Its body must not `break` or `continue`.
 */
export function specialize(text: string, settings: Specializing): string {
  const source = parseSource({ name: 'a shader', text });
  const specializer = new Specializer(source, settings);
  return specializer.statements(0, source.tokens.length, new Map()).text;
}

class Specializer {
  readonly #source: ParsedSource;
  readonly #tokens: readonly Token[];
  readonly #settings: Specializing;
  /** From each opening brace to its closing one. */
  readonly #closers = new Map<number, number>();

  constructor(source: ParsedSource, settings: Specializing) {
    this.#source = source;
    this.#tokens = source.tokens;
    this.#settings = settings;
    const open: number[] = [];
    for (const [i, { text }] of source.tokens.entries()) {
      if (text === '{') open.push(i);
      else if (text === '}') this.#closers.set(open.pop() as number, i);
    }
  }

  /** The code of the tokens from `first` up to `end`, with the spaces between them. */
  statements(first: number, end: number, rounds: Rounds): Omit<Statement, 'last'> {
    const tokens = this.#tokens;
    let text = '';
    let returns = false;
    for (let at = first; at < end; at++) {
      const statement = this.#statementAt(at, rounds);
      if (at > first) text += this.#source.code.slice(endOf(tokens[at - 1]), tokens[at].index);
      text += statement?.text ?? tokens[at].text;
      returns ||= tokens[at].text === 'return';
      at = statement?.last ?? at;
      if (statement?.returns) return { text, returns: true };
    }
    return { text, returns };
  }

  #statementAt(at: number, rounds: Rounds): Statement | undefined {
    const tokens = this.#tokens;
    if (tokens[at].text === '{') return { ...this.#block(at, rounds), returns: false };
    const isBranch = tokens[at].text === 'if' && tokens[at - 1].text !== 'break';
    if (isBranch && this.#settings.dropsBranches) return this.#branch(at, rounds);
    return tokens[at].text === '@' && tokens[at + 1].text === 'unroll' ? this.#loop(at, rounds) : undefined;
  }

  #block(open: number, rounds: Rounds): Statement {
    const last = this.#closers.get(open) as number;
    const { text, returns } = this.statements(open + 1, last, rounds);
    return { text: `{\n${text}\n}`, last, returns };
  }

  /** An `if` with all its `else`s, or the block after the last `else`. */
  #branch(at: number, rounds: Rounds): Statement {
    const open = this.#nextBrace(at);
    if (open === at) return this.#block(open, rounds);
    const close = this.#closers.get(open) as number;
    const last = this.#endOfBranch(at);
    const truth = this.#truthOf(this.#tokens.slice(at + 1, open), rounds);
    if (truth) return { ...this.#block(open, rounds), last };
    const other = last > close ? this.#branch(close + 2, rounds) : undefined;
    if (truth === false) return other ?? { text: '{}', last };
    return {
      text: `${this.#code(at, open)}${this.#block(open, rounds).text}${other ? ` else ${other.text}` : ''}`,
      last,
    };
  }

  #endOfBranch(at: number): number {
    const close = this.#closers.get(this.#nextBrace(at)) as number;
    return this.#tokens[close + 1].text === 'else' ? this.#endOfBranch(close + 2) : close;
  }

  #loop(at: number, rounds: Rounds): Statement {
    const open = this.#nextBrace(at);
    const last = this.#closers.get(open) as number;
    const header = this.#tokens.slice(at, open);
    const name = header[NAME_AT].text;
    if (this.#settings.unrolls) {
      const countEnd = header.findLastIndex(({ text }) => text === ';');
      const text = Array.from({ length: evaluateCount(this.#source, header.slice(COUNT_AT, countEnd)) }, (_, round) => {
        const body = this.statements(open + 1, last, new Map(rounds).set(name, round));
        return `{ const ${name} = ${round}i; ${body.text} }`;
      }).join('\n');
      if (text.length <= LONGEST_UNROLLED) return { text, last };
    }
    const outer = new Map([...rounds].filter(([other]) => other !== name));
    return { text: this.#code(at + FOR_AT, open) + this.#block(open, outer).text, last };
  }

  /** Undefined where only the device can tell. */
  #truthOf(condition: readonly Token[], rounds: Rounds): boolean | undefined {
    const known = condition.map((token, i) =>
      rounds.has(token.text) && condition[i - 1]?.text !== '.'
        ? { ...token, text: `${rounds.get(token.text)}` }
        : token,
    );
    return this.#isExact(known) ? evaluateTruth(this.#source, known) : undefined;
  }

  #isExact(tokens: readonly Token[]): boolean {
    return tokens.every(({ text }) => {
      if (EXACT_TOKEN.test(text)) return true;
      const declaration = declarationOf(this.#source, text);
      return declaration?.keyword === 'const' && declaration.type.length === 0 && this.#isExact(declaration.value);
    });
  }

  #nextBrace(from: number): number {
    let at = from;
    while (this.#tokens[at].text !== '{') at++;
    return at;
  }

  #code(first: number, end: number): string {
    return this.#source.code.slice(this.#tokens[first].index, this.#tokens[end].index);
  }
}
