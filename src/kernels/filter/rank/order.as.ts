// `T` is the type of a channel. Floats take the quick instructions, for which NaN is neither less nor greater.

export function lesser<T>(a: v128, b: v128): v128 {
  if (isFloat<T>()) return f32x4.pmin(a, b);
  else return v128.min<T>(a, b);
}

export function greater<T>(a: v128, b: v128): v128 {
  if (isFloat<T>()) return f32x4.pmax(a, b);
  else return v128.max<T>(a, b);
}
