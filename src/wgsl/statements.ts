// The grammar of WGSL's statements, and of the insides of declarations. Only the compiler for the CPU needs these.
import type { Declaration } from './declarations.js';
import { type Expression, type Name, Parser } from './expressions.js';
import { findTemplateLists } from './template-lists.js';
import type { Token } from './tokens.js';
import type { UserSource } from './user-source.js';

/** A parameter, or a member of a struct. */
export interface TypedName {
  readonly at: number;
  readonly name: string;
  readonly type: Name;
}

export interface Clause {
  /** `default` is among them as a name. */
  readonly selectors: readonly Expression[];
  readonly body: readonly Statement[];
}

/** `at` is that of the name. `template` has a variable's address space and access. */
export interface Binding {
  readonly kind: 'var' | 'let' | 'const';
  readonly at: number;
  readonly name: string;
  readonly template: readonly string[];
  readonly type?: Name;
  readonly value?: Expression;
}

type Body = readonly Statement[];

export type Statement =
  | Binding
  | ({ readonly at: number } & (
      | { readonly kind: 'block'; readonly body: Body }
      /** `operator` is `=`, or one such as `+=` or `++`. */
      | { readonly kind: 'assign'; readonly target: Expression; readonly operator: string; readonly value?: Expression }
      | { readonly kind: 'call' | 'const_assert' | 'break if'; readonly value: Expression }
      | { readonly kind: 'if'; readonly condition: Expression; readonly body: Body; readonly otherwise: Body }
      | { readonly kind: 'switch'; readonly selector: Expression; readonly clauses: readonly Clause[] }
      | { readonly kind: 'loop'; readonly body: Body; readonly continuing: Body }
      /** Also a `while`. */
      | {
          readonly kind: 'for';
          readonly start: Body;
          readonly condition?: Expression;
          readonly update: Body;
          readonly body: Body;
        }
      | { readonly kind: 'return'; readonly value?: Expression }
      | { readonly kind: 'break' | 'continue' | 'discard' }
    ));

export type Definition =
  | Binding
  | ({ readonly at: number; readonly name: string } & (
      | { readonly kind: 'alias'; readonly type: Name }
      | { readonly kind: 'struct'; readonly members: readonly TypedName[] }
      | { readonly kind: 'fn'; readonly parameters: readonly TypedName[]; readonly result?: Name; readonly body: Body }
      | { readonly kind: 'const_assert'; readonly value: Expression }
    ));

const ASSIGNMENT = /^(?:[-+*/%&|^]|<<|>>)?=$/;

/** For any declaration but a directive or an override. */
export function parseDefinition(source: UserSource, { tokens }: Declaration): Definition {
  const parser = new StatementParser(source, tokens);
  const definition = parser.definition();
  if (definition.kind !== 'fn' && definition.kind !== 'struct') parser.expect(';');
  return definition;
}

class StatementParser extends Parser {
  readonly #templateLists: ReadonlySet<number>;

  constructor(source: UserSource, tokens: readonly Token[]) {
    super(source, tokens);
    this.#templateLists = findTemplateLists(source, tokens);
  }

  protected override opensTemplate(): boolean {
    return this.#templateLists.has(this.at);
  }

  definition(): Definition {
    if (/^(var|const)$/.test(this.peek())) return this.#binding();
    const kind = this.advance();
    const { at } = this;
    if (kind === 'const_assert') return { kind, at, name: '', value: this.expression() };
    const name = this.identifier();
    this.expect({ alias: '=', struct: '{' }[kind] ?? '(');
    if (kind === 'alias') return { kind, at, name, type: this.name() };
    if (kind === 'struct') return { kind, at, name, members: this.list('}', () => this.#field()) };
    const parameters = this.list(')', () => this.#field());
    const result = this.take('->') ? this.#type() : undefined;
    return { kind: 'fn', at, name, parameters, result, body: this.#body() };
  }

  #field(): TypedName {
    this.#skipAttributes();
    const { at } = this;
    const name = this.identifier();
    this.expect(':');
    return { at, name, type: this.name() };
  }

  #type(): Name {
    this.#skipAttributes();
    return this.name();
  }

  /** None that may stand inside a declaration changes what it computes. */
  #skipAttributes(): void {
    while (this.take('@')) {
      if (!/^(align|size|diagnostic|unroll)$/.test(this.peek())) this.fail('an attribute that has a meaning here');
      this.advance();
      if (this.take('(')) this.list(')', () => this.expression());
    }
  }

  #body(): Body {
    this.#open();
    const body = this.#statements();
    this.expect('}');
    return body;
  }

  #open(): void {
    this.#skipAttributes();
    this.expect('{');
  }

  #statements(): Body {
    const statements: Statement[] = [];
    while (!/^(}|continuing|)$/.test(this.peek())) if (!this.take(';')) statements.push(this.#statement());
    return statements;
  }

  #statement(): Statement {
    this.#skipAttributes();
    const { at } = this;
    if (this.peek() === '{') return { kind: 'block', at, body: this.#body() };
    if (this.take('if')) return this.#if(at);
    if (this.take('switch')) return this.#switch(at);
    if (this.take('loop')) return this.#loop(at);
    if (this.take('for')) return this.#for(at);
    if (this.take('while')) {
      return { kind: 'for', at, start: [], condition: this.expression(), update: [], body: this.#body() };
    }
    const statement = this.#jump(at) ?? this.#simple();
    this.expect(';');
    return statement;
  }

  #jump(at: number): Statement | undefined {
    if (this.take('return')) return { kind: 'return', at, value: this.peek() === ';' ? undefined : this.expression() };
    if (this.take('break')) {
      return this.take('if') ? { kind: 'break if', at, value: this.expression() } : { kind: 'break', at };
    }
    if (this.take('continue')) return { kind: 'continue', at };
    return this.take('discard') ? { kind: 'discard', at } : undefined;
  }

  /** One that may stand in the head of a `for`. */
  #simple(): Statement {
    const { at } = this;
    if (/^(var|let|const)$/.test(this.peek())) return this.#binding();
    if (this.take('const_assert')) return { kind: 'const_assert', at, value: this.expression() };
    const target = this.unary();
    if (this.take('++')) return { kind: 'assign', at, target, operator: '++' };
    if (this.take('-')) return this.take('-') ? { kind: 'assign', at, target, operator: '--' } : this.fail('-- or -=');
    if (ASSIGNMENT.test(this.peek())) {
      return { kind: 'assign', at, target, operator: this.advance(), value: this.expression() };
    }
    return target.kind === 'call' ? { kind: 'call', at, value: target } : this.fail('=');
  }

  #binding(): Binding {
    const kind = this.advance() as Binding['kind'];
    const template = kind === 'var' && this.take('<') ? this.list('>', () => this.identifier()) : [];
    const { at } = this;
    const name = this.identifier();
    const type = this.take(':') ? this.name() : undefined;
    if (this.take('=')) return { kind, at, name, template, type, value: this.expression() };
    return kind === 'var' && type ? { kind, at, name, template, type } : this.fail('=');
  }

  #if(at: number): Statement {
    const [condition, body] = [this.expression(), this.#body()];
    const otherwise = !this.take('else') ? [] : this.peek() === 'if' ? [this.#statement()] : this.#body();
    return { kind: 'if', at, condition, body, otherwise };
  }

  #switch(at: number): Statement {
    const selector = this.expression();
    const clauses: Clause[] = [];
    this.#open();
    while (!this.take('}')) {
      if (this.peek() !== 'default') this.expect('case');
      const selectors = [this.expression()];
      while (this.take(',') && !/^[:{]$/.test(this.peek())) selectors.push(this.expression());
      this.take(':');
      clauses.push({ selectors, body: this.#body() });
    }
    return { kind: 'switch', at, selector, clauses };
  }

  #loop(at: number): Statement {
    this.#open();
    const body = this.#statements();
    const continuing = this.take('continuing') ? this.#body() : [];
    this.expect('}');
    return { kind: 'loop', at, body, continuing };
  }

  #for(at: number): Statement {
    this.expect('(');
    const start = this.peek() === ';' ? [] : [this.#simple()];
    this.expect(';');
    const condition = this.peek() === ';' ? undefined : this.expression();
    this.expect(';');
    const update = this.peek() === ')' ? [] : [this.#simple()];
    this.expect(')');
    return { kind: 'for', at, start, condition, update, body: this.#body() };
  }
}
