/** One of WGSL's 32-bit number types, as the host sees it. */
export interface Scalar {
  readonly whole: boolean;
  /** Completes the sentence "It must be …". */
  readonly expected: string;
  holds(value: unknown): value is number;
}

function whole(min: number, max: number): Scalar {
  const holds = (value: unknown): value is number =>
    Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
  return { whole: true, expected: `a whole number from ${min} to ${max}`, holds };
}

export const SCALARS: Readonly<Record<string, Scalar | undefined>> = {
  f32: { whole: false, expected: 'a number', holds: (value) => typeof value === 'number' },
  i32: whole(-(2 ** 31), 2 ** 31 - 1),
  u32: whole(0, 2 ** 32 - 1),
};
