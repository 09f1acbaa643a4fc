import { roundUp } from '../core/memory.js';

/** A number, a flat list for a vector, matrix or array, or an object for a struct. */
export type UniformValue = number | boolean | ArrayLike<number> | { readonly [member: string]: UniformValue };

/** Where a value of one WGSL type lies in a uniform buffer. */
export interface UniformLayout {
  readonly size: number;
  readonly align: number;
  write(target: DataView, offset: number, value: UniformValue): void;
}

/**
 * Lays out the types that Kiln's own shaders use in uniforms: scalars, `vec2f` to `vec4u`, `mat4x4f`, arrays of
 * four-element vectors, and structs of those. `code` declares the structs and constants, and has no comments.
 */
function layoutOf(type: string, code: string): UniformLayout {
  if (/^[fiu]32$/.test(type)) return numbers(type[0], 1, 4);
  if (type === 'mat4x4f') return numbers('f', 16, 16);
  const vector = /^vec([234])([fiu])$/.exec(type);
  if (vector) return numbers(vector[2], Number(vector[1]), vector[1] === '2' ? 8 : 16);
  const array = /^array<vec4([fiu]),\s*(\w+)>$/.exec(type);
  if (array) return numbers(array[1], 4 * constantValue(array[2], code), 16);
  return structLayout(type, code);
}

export function structLayout(name: string, code: string): UniformLayout {
  const body = new RegExp(`struct\\s+${name}\\s*{([^}]*)}`).exec(code)?.[1];
  if (body === undefined) throw new Error(`no uniform layout for the WGSL type ${name}`);
  const members = body.matchAll(/(?:@align\((\d+)\)\s*)?(\w+)\s*:\s*(\w+(?:<[^>]*>)?)/g);
  return struct(
    Array.from(members, ([, align, member, type]) => {
      const layout = layoutOf(type, code);
      return [member, align ? { ...layout, align: Number(align) } : layout];
    }),
  );
}

/** The value of a whole number, or of a constant that is declared as one. */
export function constantValue(name: string, code: string): number {
  const text = /^\d/.test(name) ? name : new RegExp(`const\\s+${name}\\s*=\\s*(\\d+)u?\\s*;`).exec(code)?.[1];
  if (text === undefined) throw new Error(`the WGSL constant ${name} is not a plain whole number`);
  return Number.parseInt(text, 10);
}

function numbers(scalar: string, count: number, align: number): UniformLayout {
  const isFloat = scalar === 'f';
  return {
    size: 4 * count,
    align,
    write(target, offset, value) {
      const list = (typeof value === 'object' ? value : [Number(value)]) as ArrayLike<number>;
      for (let i = 0; i < count; i++) {
        // A short list is padded with zeros: the ring's memory is reused.
        const number = i < list.length ? list[i] : 0;
        if (isFloat) target.setFloat32(offset + 4 * i, number, true);
        else target.setInt32(offset + 4 * i, number, true);
      }
    },
  };
}

function struct(members: readonly [string, UniformLayout][]): UniformLayout {
  let end = 0;
  const placed = members.map(([name, layout]) => {
    const offset = roundUp(end, layout.align);
    end = offset + layout.size;
    return { name, layout, offset };
  });
  const align = Math.max(...members.map(([, layout]) => layout.align));
  return {
    size: roundUp(end, align),
    align,
    write(target, start, value) {
      for (const { name, layout, offset } of placed) {
        const member = (value as Record<string, UniformValue | undefined>)[name];
        if (member === undefined) throw new Error(`no value for the uniform ${name}`);
        layout.write(target, start + offset, member);
      }
    },
  };
}
