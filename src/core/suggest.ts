/** The end of a message about an unknown name: the likeliest meaning, or else every choice. */
export function suggest(typed: string, known: readonly string[]): string {
  const likeliest = closest(typed, known);
  if (likeliest) return `did you mean ${likeliest}?`;
  return known.length > 0 ? `expected one of ${known.join(', ')}` : 'expected none';
}

/** The known name that `typed` misspells or is a part of. */
export function closest(typed: string, known: readonly string[]): string | undefined {
  const wanted = simplify(typed).slice(0, 64);
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(wanted.length / 3)) + 1;
  for (const name of known) {
    const distance = editDistance(wanted, simplify(name));
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best ?? (wanted.length >= 4 ? known.find((name) => simplify(name).includes(wanted)) : undefined);
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, '');
}

/** Swapping two neighbours counts as one edit. */
function editDistance(from: string, to: string): number {
  const rows = [Array.from({ length: to.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= from.length; i++) {
    const [row, above] = [[i], rows[i - 1]];
    for (let j = 1; j <= to.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] === to[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1])
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
    rows.push(row);
  }
  return rows[from.length][to.length];
}
