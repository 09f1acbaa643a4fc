// Edits to esbuild's unminified chunks that leave their source maps true.

/** `code` with `[node, text]` edits made, and the rest put through `rest`. */
export function edited(code, edits, rest = (text) => text) {
  let [result, at] = ['', 0];
  for (const [{ start, end }, text] of edits.toSorted(([a], [b]) => a.start - b.start)) {
    result += rest(code.slice(at, start)) + text;
    at = end;
  }
  return result + rest(code.slice(at));
}

/** White space that keeps the line and the column of what follows `text`. */
export function gap(text) {
  return '\n'.repeat(text.split('\n').length - 1) + ' '.repeat(text.length - 1 - text.lastIndexOf('\n'));
}

/** The chunk that has a source file's code. */
export function chunkWith(chunks, file) {
  return chunks.find(({ code }) => code.includes(`\n// ${file}\n`));
}

/** Gives a function that says which source file a node of the chunk comes from. */
export function sourceFinder({ code }) {
  const files = [...code.matchAll(/^\/\/ (\S+)$/gm)];
  return ({ start }) => files.findLast(({ index }) => index < start)?.[1];
}
