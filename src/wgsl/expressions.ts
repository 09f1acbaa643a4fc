// The grammar of WGSL's expressions, types included: `array<f32, 3>` is a name with a template. statements.ts has the rest.
import { show } from '../core/errors.js';
import { endOf, type Token } from './tokens.js';
import { errorAt, type UserSource } from './user-source.js';

/** `at` is where in the text an error about it should point. */
export type Expression = { readonly at: number } & (
  | { readonly kind: 'literal'; readonly text: string }
  | { readonly kind: 'name'; readonly name: string; readonly template: readonly Expression[] }
  | { readonly kind: 'call'; readonly callee: Name; readonly args: readonly Expression[] }
  | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: 'index'; readonly base: Expression; readonly index: Expression }
  | { readonly kind: 'member'; readonly base: Expression; readonly name: string }
);

export type Name = Extract<Expression, { kind: 'name' }>;

/** `--` is not among them, since `a--b` subtracts −b. */
const JOINED_MARKS = /^(?:(?:<<|>>|[-+*/%&|^<>=!])=|&&|\|\||<<|>>|\+\+|->)$/;
const BINARY = /^(?:[-+*/%&|^]|[<>=!]=|[<>]|&&|\|\||<<|>>)$/;
const WORD = /^[A-Za-z_\u0080-\uffff]/;
const TEMPLATED_CALL = /^(?:array|bitcast|vec[234]|mat\dx\d)$/;

/** Reads tokens from first to last. */
export class Parser {
  readonly #source: UserSource;
  readonly #tokens: readonly Token[];
  #next = 0;
  /** Here a `>` ends the list, and is no operator. */
  #isInTemplate = false;

  constructor(source: UserSource, tokens: readonly Token[]) {
    this.#source = source;
    this.#tokens = tokens;
  }

  get at(): number {
    return this.#tokens[this.#next]?.index ?? endOf(this.#tokens[this.#next - 1]);
  }

  /** The next word, number or operator; empty at the end. */
  peek(): string {
    let text = this.#tokens[this.#next]?.text ?? '';
    for (let i = this.#next + 1; this.#tokens[i]?.index === this.at + text.length; i++) {
      if (!JOINED_MARKS.test(text + this.#tokens[i].text) || (this.#isInTemplate && text === '>')) break;
      text += this.#tokens[i].text;
    }
    return text;
  }

  advance(): string {
    const text = this.peek();
    this.#next += JOINED_MARKS.test(text) ? text.length : 1;
    return text;
  }

  take(text: string): boolean {
    return this.peek() === text && this.advance() === text;
  }

  expect(text: string): void {
    if (!this.take(text)) this.fail(text);
  }

  fail(expected: string): never {
    throw errorAt(this.#source, this.at, `expected ${expected}, got ${this.peek() ? show(this.peek()) : 'nothing'}`);
  }

  identifier(): string {
    return WORD.test(this.peek()) ? this.advance() : this.fail('a name');
  }

  name(): Name {
    const { at } = this;
    const name = this.identifier();
    const hasTemplate = this.opensTemplate(name) && this.take('<');
    return { kind: 'name', at, name, template: hasTemplate ? this.list('>', () => this.expression()) : [] };
  }

  /** Whether a `<` after this name opens a list, and does not compare. In one expression, the name is enough to tell. */
  protected opensTemplate(name: string): boolean {
    return TEMPLATED_CALL.test(name);
  }

  /** Items with commas between them, and then the mark that closes them. */
  list<Item>(closer: string, item: () => Item): Item[] {
    return this.#within(closer, () => {
      const items: Item[] = [];
      do if (this.peek() !== closer) items.push(item());
      while (items.length > 0 && this.take(','));
      return items;
    });
  }

  /** WGSL ranks only some operators against each other. The others need parentheses. */
  expression(): Expression {
    const first = this.unary();
    const isBitwise = /^[&|^]$/.test(this.peek());
    const start = isBitwise ? first : this.#comparison(first);
    const chained = isBitwise || /^(&&|\|\|)$/.test(this.peek()) ? [this.peek()] : [];
    const whole = this.#chain(start, chained, () => (isBitwise ? this.unary() : this.#comparison(this.unary())));
    if (whole.kind !== 'binary' || !this.#isOperator(this.peek())) return whole;
    throw errorAt(this.#source, this.at, `mixing '${whole.operator}' and '${this.peek()}' requires parentheses`);
  }

  unary(): Expression {
    const { at } = this;
    if (/^[-!~*&]$/.test(this.peek())) return { kind: 'unary', at, operator: this.advance(), operand: this.unary() };
    for (let base = this.#primary(); ; ) {
      if (this.take('[')) base = { kind: 'index', at, base, index: this.#within(']', () => this.expression()) };
      else if (this.take('.')) base = { kind: 'member', at: this.at, base, name: this.identifier() };
      else return base;
    }
  }

  #primary(): Expression {
    const { at } = this;
    if (this.take('(')) return this.#within(')', () => this.expression());
    if (/^(\.?\d|true$|false$)/.test(this.peek())) return { kind: 'literal', at, text: this.advance() };
    if (!WORD.test(this.peek())) this.fail('an expression');
    const callee = this.name();
    return this.take('(') ? { kind: 'call', at, callee, args: this.list(')', () => this.expression()) } : callee;
  }

  #comparison(first: Expression): Expression {
    const operators = ['<', '>', '<=', '>=', '==', '!='];
    return this.#chain(this.#shift(first), operators, () => this.#shift(this.unary()), 1);
  }

  #shift(first: Expression): Expression {
    const shifted = this.#chain(first, ['<<', '>>'], () => this.unary(), 1);
    if (shifted !== first) return shifted;
    const product = (left: Expression): Expression => this.#chain(left, ['*', '/', '%'], () => this.unary());
    return this.#chain(product(first), ['+', '-'], () => product(this.unary()));
  }

  #chain(first: Expression, operators: readonly string[], operand: () => Expression, most = Infinity): Expression {
    let left = first;
    for (let count = 0; count < most && operators.includes(this.peek()) && this.#isOperator(this.peek()); count++) {
      left = { kind: 'binary', at: this.at, operator: this.advance(), left, right: operand() };
    }
    return left;
  }

  #isOperator(text: string): boolean {
    return BINARY.test(text) && !(this.#isInTemplate && text === '>');
  }

  #within<T>(closer: string, read: () => T): T {
    const outer = this.#isInTemplate;
    this.#isInTemplate = closer === '>';
    const result = read();
    this.expect(closer);
    this.#isInTemplate = outer;
    return result;
  }
}
