import type { ArrayInfo, MemberInfo, StructInfo, TypeInfo } from 'wgsl_reflect';
// The package's main file is CommonJS under an ES module's name, and exports nothing.
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { reasonOf } from '../../core/errors.js';
import { roundUp } from '../../core/memory.js';
import type { ElementType } from '../../kernel-kit/array/array.js';
import type { Layout, ListLayout } from '../../wgsl/layout.js';
import { type Token, tokenize } from '../../wgsl/names.js';
import {
  codeOf,
  compact,
  type Declaration,
  declarationsUsedBy,
  type ParsedSource,
  unusedPrefix,
} from '../../wgsl/syntax.js';
import { errorAt } from '../../wgsl/user-source.js';

/** How a type that is written in `source` lies in memory. */
export function reflectLayout(source: ParsedSource, type: readonly Token[]): Layout {
  return atPlaceOf(source, type, (wgsl) => layoutOf(source, reflectType(source, wgsl)));
}

/** The value of a constant expression that is a whole number from 1 up. */
export function reflectCount(source: ParsedSource, expression: readonly Token[]): number {
  return atPlaceOf(source, expression, (wgsl) => evaluate(source, wgsl));
}

function atPlaceOf<T>(source: ParsedSource, tokens: readonly Token[], reflect: (wgsl: string) => T): T {
  const wgsl = codeOf(source, tokens);
  try {
    return reflect(wgsl);
  } catch (error) {
    throw errorAt(source, tokens[0].index, `cannot work out ${wgsl}: ${reasonOf(error).replace(/\.? Line: \d+$/, '')}`);
  }
}

function reflectType(source: ParsedSource, type: string, extra = ''): TypeInfo {
  const probe = `var<storage> ${unusedPrefix(source)}probe: ${type};`;
  return new WgslReflect(withDependencies(source, `${extra}\n${probe}`)).storage[0].type;
}

/** `wgsl` after just what it depends on: in the order that the library needs, and with no function to stumble over. */
export function withDependencies(source: ParsedSource, wgsl: string): string {
  const used = declarationsUsedBy(source, tokenize(wgsl));
  const kept = used.filter(({ keyword }) => /^(struct|alias|const|override)$/.test(keyword));
  return [...kept.map((declaration) => libraryForm(source, declaration)), wgsl].join('\n');
}

/** The library knows no override's value, and cannot convert a constant vector. */
function libraryForm(source: ParsedSource, { keyword, name, type, value, tokens }: Declaration): string {
  if (keyword === 'struct' || keyword === 'alias') return codeOf(source, tokens);
  const annotation = type.length === 0 || /^vec\d[iu]$/.test(compact(type)) ? '' : `: ${compact(type)}`;
  return `const ${name}${annotation} = ${codeOf(source, value)};`;
}

// The library evaluates the length of an array more fully than anything else.
function evaluate(source: ParsedSource, expression: string): number {
  const name = `${unusedPrefix(source)}value`;
  const { count } = reflectType(source, `array<u32, ${name}>`, `const ${name} = ${expression};`) as ArrayInfo;
  if (count >= 1) return count;
  throw new Error('expected a constant whole number from 1 up');
}

// The library's own offsets go wrong where a nested struct has @align or @size, so its types are placed here.
function layoutOf(source: ParsedSource, type: TypeInfo): Layout {
  if (type.isStruct) return structLayout(source, type as StructInfo);
  if (type.isArray) {
    const { format, count } = type as ArrayInfo;
    const item = layoutOf(source, format);
    return listOf(`array<${item.name}${count ? `, ${count}` : ''}>`, item, count || undefined);
  }
  const name = type.getTypeName();
  const [, columns, rows, letter] = /^(?:(?:vec|mat(\d)x)(\d)|atomic)?<?([fiub])(?:32|ool)?>?$/.exec(name) ?? [];
  if (!letter) throw new Error(`${name} is not made of f32, i32 and u32`);
  const scalarType = (letter === 'b' ? 'u32' : `${letter}32`) as ElementType;
  const scalar: Layout = { kind: 'scalar', name: scalarType, type: scalarType, size: 4, align: 4 };
  if (!rows) return scalar;
  const length = Number(rows);
  const vector = { ...listOf(`vec${length}${letter}`, scalar, length), align: length === 2 ? 8 : 16 };
  return columns ? listOf(name, vector, Number(columns)) : vector;
}

function listOf(name: string, item: Layout, count: number | undefined): ListLayout {
  const stride = roundUp(item.size, item.align);
  return { kind: 'list', name, item, stride, count, size: stride * (count ?? 1), align: item.align };
}

function structLayout(source: ParsedSource, { name, members: declared }: StructInfo): Layout {
  const override = ({ attributes }: MemberInfo, attribute: string): number | undefined => {
    const value = attributes?.find((it) => it.name === attribute)?.value;
    return value ? evaluate(source, String(value)) : undefined;
  };
  let [end, align] = [0, 1];
  const members = declared.map((member) => {
    const layout = layoutOf(source, member.type);
    const memberAlign = override(member, 'align') ?? layout.align;
    const offset = roundUp(end, memberAlign);
    end = offset + (override(member, 'size') ?? layout.size);
    align = Math.max(align, memberAlign);
    return { name: member.name, offset, layout };
  });
  return { kind: 'struct', name, members, size: roundUp(end, align), align };
}
