// WebAssembly's binary format, as far as a module of one function needs it.

export const [I32, I64, V128] = [0x7f, 0x7e, 0x7b];
const [SIMD_PREFIX, BULK_PREFIX] = [0xfd, 0xfc];

// biome-ignore format: a line for each family
const PLAIN: Readonly<Record<string, number>> = {
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, end: 0x0b, br: 0x0c, br_if: 0x0d,
  'local.get': 0x20, 'local.set': 0x21, 'local.tee': 0x22, 'global.get': 0x23, 'global.set': 0x24,
  'i32.const': 0x41, 'i32.eqz': 0x45, 'i32.lt_s': 0x48, 'i32.clz': 0x67, 'i32.ctz': 0x68, 'i32.popcnt': 0x69,
  'i32.add': 0x6a, 'i32.div_s': 0x6d, 'i32.div_u': 0x6e, 'i32.rem_s': 0x6f, 'i32.rem_u': 0x70,
  'i32.shl': 0x74, 'i32.shr_s': 0x75, 'i32.shr_u': 0x76,
  'i64.const': 0x42, 'i64.lt_s': 0x53, 'i64.sub': 0x7d,
};

// biome-ignore format: a line for each family
const SIMD: Readonly<Record<string, number>> = {
  'v128.load': 0x00, 'v128.load32_splat': 0x09, 'v128.store': 0x0b, 'v128.const': 0x0c,
  'v128.load32_lane': 0x56, 'v128.store32_lane': 0x5a, 'v128.load32_zero': 0x5c,
  'v128.not': 0x4d, 'v128.and': 0x4e, 'v128.or': 0x50, 'v128.xor': 0x51, 'v128.bitselect': 0x52, 'v128.any_true': 0x53,
  'i32x4.splat': 0x11, 'i32x4.extract_lane': 0x1b, 'i32x4.replace_lane': 0x1c,
  'i32x4.eq': 0x37, 'i32x4.ne': 0x38, 'i32x4.lt_s': 0x39, 'i32x4.lt_u': 0x3a, 'i32x4.le_s': 0x3d, 'i32x4.le_u': 0x3e,
  'i32x4.abs': 0xa0, 'i32x4.neg': 0xa1, 'i32x4.shl': 0xab, 'i32x4.shr_s': 0xac, 'i32x4.shr_u': 0xad,
  'i32x4.add': 0xae, 'i32x4.sub': 0xb1, 'i32x4.mul': 0xb5,
  'i32x4.min_s': 0xb6, 'i32x4.min_u': 0xb7, 'i32x4.max_s': 0xb8, 'i32x4.max_u': 0xb9,
  'f32x4.eq': 0x41, 'f32x4.ne': 0x42, 'f32x4.lt': 0x43, 'f32x4.le': 0x45,
  'f32x4.ceil': 0x67, 'f32x4.floor': 0x68, 'f32x4.trunc': 0x69, 'f32x4.nearest': 0x6a,
  'f32x4.abs': 0xe0, 'f32x4.neg': 0xe1, 'f32x4.sqrt': 0xe3, 'f32x4.pmin': 0xea, 'f32x4.pmax': 0xeb,
  'f32x4.add': 0xe4, 'f32x4.sub': 0xe5, 'f32x4.mul': 0xe6, 'f32x4.div': 0xe7,
  'i32x4.trunc_sat_f32x4_s': 0xf8, 'i32x4.trunc_sat_f32x4_u': 0xf9,
  'f32x4.convert_i32x4_s': 0xfa, 'f32x4.convert_i32x4_u': 0xfb,
};

/** The type of a block that takes and gives nothing. */
export const EMPTY = 0x40;

/** LEB128. */
function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

function signed(value: number): number[] {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(value >> 7)];
}

const counted = (items: readonly number[]): number[] => unsigned(items.length).concat(items);
const text = (name: string): number[] => counted([...new TextEncoder().encode(name)]);

/** The code of a function. */
export class Assembler {
  readonly #bytes: number[] = [];

  /** A load or a store takes its alignment and offset here, and then any lane. */
  op(name: string, ...immediates: number[]): this {
    const bytes = this.#bytes;
    if (name in SIMD) bytes.push(SIMD_PREFIX, ...unsigned(SIMD[name]));
    else if (name in PLAIN) bytes.push(PLAIN[name]);
    else if (name === 'memory.fill') bytes.push(BULK_PREFIX, 0x0b, 0);
    else throw new Error(`no opcode for ${name}`);
    if (name === 'v128.const') bytes.push(...new Uint8Array(Int32Array.from(immediates).buffer));
    else for (const value of immediates) bytes.push(...(name.endsWith('.const') ? signed(value) : unsigned(value)));
    return this;
  }

  /**
   * A module that imports `host.memory` and the i64 `host.fuel`, and exports the code as `run`. `locals` are pairs of a
   * count and a type.
   */
  finish(argumentCount: number, locals: readonly (readonly [number, number])[]): Uint8Array<ArrayBuffer> {
    const declared = locals.flatMap(([count, type]) => [...unsigned(count), type]);
    const code = [locals.length, ...declared].concat(this.#bytes, PLAIN.end);
    const section = (id: number, count: number, content: number[]): number[] =>
      [id].concat(counted([count].concat(content)));
    return Uint8Array.from(
      [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0].concat(
        section(1, 1, [0x60, ...counted(Array(argumentCount).fill(I32)), 0]),
        section(2, 2, [...text('host'), ...text('memory'), 0x02, 0, 0, ...text('host'), ...text('fuel'), 0x03, I64, 1]),
        section(3, 1, [0]),
        section(7, 1, [...text('run'), 0x00, 0]),
        section(10, 1, counted(code)),
      ),
    );
  }
}
