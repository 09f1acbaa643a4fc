export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

export function percent(share: number): string {
  return `${100 * share}%`;
}

export function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}
