// Where the parts of a WGSL value lie in a buffer.
import { roundUp } from '../core/memory.js';
import { attributeOf, compact, declarationOf, membersOf, type ParsedSource, readList } from './declarations.js';
import { evaluateCount } from './evaluate.js';
import type { Token } from './tokens.js';

export type ScalarType = 'u32' | 'i32' | 'f32';

export type Layout = ScalarLayout | ListLayout | StructLayout;

interface LayoutBase {
  /** The type, as messages name it. */
  readonly name: string;
  readonly size: number;
  readonly align: number;
}

export interface ScalarLayout extends LayoutBase {
  readonly kind: 'scalar';
  readonly type: ScalarType;
}

/** A vector, an array, or a matrix as a list of its columns. */
export interface ListLayout extends LayoutBase {
  readonly kind: 'list';
  readonly item: Layout;
  readonly stride: number;
  /** Absent for an array that is as long as its buffer. Its `size` is that of one item. */
  readonly count?: number;
}

export interface StructLayout extends LayoutBase {
  readonly kind: 'struct';
  readonly members: readonly { readonly name: string; readonly offset: number; readonly layout: Layout }[];
}

/** How a type that is written in `source` lies in memory. */
export function layoutOf(source: ParsedSource, type: readonly Token[]): Layout {
  const declaration = declarationOf(source, type[0].text);
  if (declaration?.keyword === 'alias') return layoutOf(source, declaration.tokens.slice(3, -1));
  if (declaration) {
    const members = membersOf(source, declaration).map((member) => {
      const [align, size] = ['align', 'size'].map((name) => {
        const attribute = attributeOf(member, name);
        return attribute && evaluateCount(source, attribute.args[0]);
      });
      return { name: member.name, layout: layoutOf(source, member.type), align, size };
    });
    return structOf(declaration.name, members);
  }
  const [inner, length] = type.length > 1 ? readList(source, type, 1).args : [];
  const [, shape, columns, rows, letter] =
    /^(array|atomic|(?:vec|mat(\d)x)(\d))?([fiub])?(?:32|ool)?$/.exec(type[0].text) ?? [];
  if (!inner && !letter) throw new Error(`${compact(type)} is not made of f32, i32 and u32`);
  const scalar = (letter === 'b' ? 'u32' : `${letter}32`) as ScalarType;
  const item: Layout = inner
    ? layoutOf(source, inner)
    : { kind: 'scalar', name: scalar, type: scalar, size: 4, align: 4 };
  if (shape === 'array') {
    const count = length && evaluateCount(source, length);
    return listOf(`array<${item.name}${count ? `, ${count}` : ''}>`, item, count);
  }
  if (!rows) return item;
  const vector = { ...listOf(`vec${rows}${item.name[0]}`, item, Number(rows)), align: rows === '2' ? 8 : 16 };
  return columns ? listOf(`${shape}${item.name[0]}`, vector, Number(columns)) : vector;
}

function listOf(name: string, item: Layout, count: number | undefined): ListLayout {
  const stride = roundUp(item.size, item.align);
  return { kind: 'list', name, item, stride, count, size: stride * (count ?? 1), align: item.align };
}

/** `align` and `size` are those of a member's attributes. */
export function structOf(
  name: string,
  declared: readonly { name: string; layout: Layout; align?: number; size?: number }[],
): StructLayout {
  let [end, largestAlign] = [0, 1];
  const members = declared.map(({ name, layout, align = layout.align, size = layout.size }) => {
    const offset = roundUp(end, align);
    end = offset + size;
    largestAlign = Math.max(largestAlign, align);
    return { name, offset, layout };
  });
  return { kind: 'struct', name, members, size: roundUp(end, largestAlign), align: largestAlign };
}

/** The array with no fixed length that a type is, or that is its last `member`. */
export function openArrayOf(layout: Layout): { list: ListLayout; offset: number; member?: string } | undefined {
  if (layout.kind === 'list') return layout.count === undefined ? { list: layout, offset: 0 } : undefined;
  const last = layout.kind === 'struct' ? layout.members.at(-1) : undefined;
  const list = last && openArrayOf(last.layout)?.list;
  return list && { list, offset: last.offset, member: last.name };
}

/** For a type with no struct in it: the type of its numbers, and how many it has. An open array counts one item. */
export function numbersIn(layout: Layout): { type: ScalarType; count: number } | undefined {
  if (layout.kind !== 'list') return layout.kind === 'scalar' ? { type: layout.type, count: 1 } : undefined;
  const item = numbersIn(layout.item);
  return item && { type: item.type, count: item.count * (layout.count ?? 1) };
}

export function byteLengthOf(layout: Layout, length: number): number {
  const open = openArrayOf(layout);
  if (!open) return layout.size;
  return open.member
    ? roundUp(open.offset + Math.max(1, length) * open.list.stride, layout.align)
    : length * open.list.stride;
}

/** Equal for types whose values are the same bytes under the same member names. */
export function signatureOf(layout: Layout): string {
  return JSON.stringify(layout, (_, part) => (part?.kind ? { ...part, name: undefined } : part));
}
