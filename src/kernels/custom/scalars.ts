/** One of WGSL's 32-bit number types, as the host sees it. */
export interface Scalar {
  readonly whole: boolean;
  /** Completes the sentence "It must be …". */
  readonly expected: string;
  /** The end of the names of its methods on a `DataView`, and the start of the name of its typed array. */
  readonly view: 'Float32' | 'Int32' | 'Uint32';
  holds(value: unknown): value is number;
}

function whole(view: Scalar['view'], min: number, max: number): Scalar {
  const holds = (value: unknown): value is number =>
    Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
  return { whole: true, expected: `a whole number from ${min} to ${max}`, view, holds };
}

export const SCALARS: Readonly<Record<string, Scalar | undefined>> = {
  f32: { whole: false, expected: 'a number', view: 'Float32', holds: (value) => typeof value === 'number' },
  i32: whole('Int32', -(2 ** 31), 2 ** 31 - 1),
  u32: whole('Uint32', 0, 2 ** 32 - 1),
};
