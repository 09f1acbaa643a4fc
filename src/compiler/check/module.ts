// Checks a module's declarations. They may come in any order, so each is checked when it is first named.
import {
  attributeOf,
  type Declaration,
  DIRECTIVES,
  declarationOf,
  type ParsedSource,
} from '../../wgsl/declarations.js';
import { type Binding, type Definition, parseDefinition, type TypedName } from '../../wgsl/statements.js';
import { errorAt } from '../../wgsl/user-source.js';
import { structOf } from '../types.js';
import { accessesOf } from './accesses.js';
import { checkAssertion, checkInitializer, constantIn, valueOfNamed, variableOf } from './bindings.js';
import { NO_HALVES } from './constants.js';
import { checkType } from './expressions.js';
import { type Meaning, type ModuleScope, NameScope } from './scope.js';
import { checkBlock } from './statements.js';
import { type CheckedModule, type Global, type Named, NEXT, RETURN, type Routine, type Typed } from './tree.js';
import { storable } from './type-names.js';

const ATTRIBUTES = /^(must_use|diagnostic|group|binding)$/;

export function checkModule(source: ParsedSource): CheckedModule {
  return new ModuleChecker(source);
}

class ModuleChecker implements ModuleScope, CheckedModule {
  readonly globals: Global[] = [];
  readonly routines = new Map<string, Routine>();
  readonly #source: ParsedSource;
  readonly #scope = new NameScope(this);
  readonly #definitions = new Map<string, Definition>();
  /** Undefined while the name is being checked. */
  readonly #meanings = new Map<string, Meaning | undefined>();

  constructor(source: ParsedSource) {
    this.#source = source;
    const definitions = source.declarations.flatMap((declaration) => this.#parse(declaration));
    for (const definition of definitions) {
      const { name, at } = definition;
      if (definition.kind === 'const_assert') continue;
      this.#scope.checkName(name, at);
      if (this.#definitions.has(name)) this.fail(at, `redeclaration of '${name}'`);
      this.#definitions.set(name, definition);
    }
    for (const definition of definitions) {
      if (definition.kind === 'const_assert') checkAssertion(this.#scope, definition.value);
      else this.find(definition.name, definition.at);
    }
  }

  find(name: string, at: number): Meaning | undefined {
    const definition = this.#definitions.get(name);
    if (!definition) return undefined;
    if (!this.#meanings.has(name)) this.#meanings.set(name, undefined).set(name, this.#check(definition));
    return this.#meanings.get(name) ?? this.fail(at, `'${name}' depends on itself, and WGSL has no recursion`);
  }

  fail(at: number, message: string): never {
    throw errorAt(this.#source, at, message);
  }

  #parse(declaration: Declaration): Definition[] {
    const { keyword, tokens, attributes } = declaration;
    const unknown = attributes.find(({ name }) => !ATTRIBUTES.test(name));
    if (unknown) this.fail(unknown.start, `@${unknown.name} cannot be used here`);
    if (keyword === 'enable' && tokens[1].text !== 'subgroups') {
      const { index, text } = tokens[1];
      this.fail(index, text === 'f16' ? NO_HALVES : `the extension '${text}' needs a GPU`);
    }
    return DIRECTIVES.includes(keyword) ? [] : [parseDefinition(this.#source, declaration)];
  }

  #check(definition: Definition): Meaning {
    const scope = this.#scope;
    if (definition.kind === 'alias') return { kind: 'type', type: checkType(scope, definition.type) };
    if (definition.kind === 'fn') return { kind: 'function', routine: this.#checkFunction(definition) };
    if (definition.kind !== 'struct') return this.#checkGlobal(definition as Binding);
    const { name, at, members } = definition;
    if (members.length === 0) this.fail(at, 'a struct needs a member');
    const fields = this.#declareFields(new NameScope(this), members);
    for (const [i, { type }] of fields.entries()) storable(scope, members[i].at, type);
    return { kind: 'type', type: structOf(name, fields) };
  }

  #checkGlobal(binding: Binding): Meaning {
    const { type, value } = checkInitializer(this.#scope, binding);
    if (binding.kind === 'const') return { kind: 'value', value: value as Typed };
    const [space = this.fail(binding.at, 'a variable outside a function needs an address space, such as private')] =
      binding.template;
    const named = { name: binding.name, type };
    this.globals.push({
      named,
      space,
      value: value && binding.value && constantIn(this.#scope, binding.value, value).value,
    });
    return { kind: 'value', value: variableOf(named, space) };
  }

  #checkFunction(definition: Extract<Definition, { kind: 'fn' }>): Routine {
    const { name, at } = definition;
    const scope = new NameScope(this);
    const parameters = this.#declareFields(scope, definition.parameters);
    const result = definition.result && storable(scope, at, checkType(this.#scope, definition.result));
    const body = checkBlock(scope, definition.body, { result, allowed: RETURN });
    if (result && body.exits & NEXT) this.fail(at, `missing return at the end of '${name}'`);
    const mustUse = attributeOf(declarationOf(this.#source, name) as Declaration, 'must_use') !== undefined;
    const routine = { name, parameters, result, mustUse, body, ...accessesOf(scope, body) };
    this.routines.set(name, routine);
    return routine;
  }

  #declareFields(scope: NameScope, fields: readonly TypedName[]): Named[] {
    return fields.map(({ name, at, type }) => {
      const named = { name, type: checkType(this.#scope, type) };
      scope.declare(name, at, valueOfNamed(named));
      return named;
    });
  }
}
