import type { Layout } from './layout.js';

/** A number, a flat list for a vector, matrix or array, or an object for a struct. */
export type UniformValue = number | boolean | ArrayLike<number> | { readonly [member: string]: UniformValue };

/** Writes the value of one of Kiln's own uniforms, which needs no checking. Users' values go through packing.ts. */
export function writeUniform(target: DataView, offset: number, layout: Layout, value: UniformValue): void {
  if (layout.kind !== 'struct') {
    writeNumbers(target, offset, layout, typeof value === 'object' ? (value as ArrayLike<number>) : [Number(value)], 0);
    return;
  }
  for (const member of layout.members) {
    const given = (value as Record<string, UniformValue | undefined>)[member.name];
    if (given === undefined) throw new Error(`no value for the uniform ${member.name}`);
    writeUniform(target, offset + member.offset, member.layout, given);
  }
}

/** Takes numbers from `first` on, and gives the index of the next. A short list is padded, since the ring is reused. */
function writeNumbers(
  target: DataView,
  offset: number,
  layout: Layout,
  list: ArrayLike<number>,
  first: number,
): number {
  if (layout.kind === 'list') {
    let next = first;
    for (let i = 0; i < (layout.count as number); i++) {
      next = writeNumbers(target, offset + i * layout.stride, layout.item, list, next);
    }
    return next;
  }
  const number = first < list.length ? list[first] : 0;
  if (layout.name === 'f32') target.setFloat32(offset, number, true);
  else target.setInt32(offset, number, true);
  return first + 1;
}
