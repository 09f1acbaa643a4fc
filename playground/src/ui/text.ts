export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** `gaussianBlur` in parts: gaussian, blur. */
export function wordsOf(name: string): string[] {
  return name.split(/(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** `gaussianBlur` as "Gaussian blur", and `tilesX` as "Tiles x". */
export function titleOf(name: string): string {
  if (name === 'clahe' || name === 'lut') return name.toUpperCase();
  return wordsOf(name)
    .join(' ')
    .replace(/^./, (first) => first.toUpperCase());
}

export function formatMs(ms: number | null | undefined): string {
  return typeof ms === 'number' ? `${ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0)} ms` : '–';
}

export function formatSize({ width, height }: { width: number; height: number }): string {
  return `${width} × ${height}`;
}

export function withoutExtension(name: string): string {
  return name.replace(/(?<=.)\.[^.]*$/, '');
}
