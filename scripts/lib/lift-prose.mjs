// Operations are declared with their summaries, examples and parameters' descriptions, which only `listOperations`
// reads. So those move from the first chunk to a list in that function's chunk, and leave their places in the list.
import { parseAst } from 'vite';
import { chunkWith, edited, gap, sourceFinder } from './chunk-edits.mjs';
import { namesIn, nodesIn } from './syntax.mjs';

const isSentence = ({ value }) => typeof value === 'string' && /^[^a-z].* .*\.$/s.test(value);

function proseIn({ type, key, value, arguments: args = [] }) {
  const isProse = type === 'Property' && ['summary', 'details', 'example'].includes(key.name);
  // One that uses a variable cannot leave its chunk.
  return isProse ? (namesIn(value).length === 0 ? [value] : []) : args.filter(isSentence);
}

export function liftProse(chunks) {
  const [first, listing] = ['src/api/engine.ts', 'src/operations/descriptions.ts'].map((it) => chunkWith(chunks, it));
  const fileOf = sourceFinder(first);
  const declarations = parseAst(first.code).body.filter((it) => fileOf(it)?.includes('src/operations/'));
  const nodes = declarations.flatMap((it) => nodesIn(it)).flatMap(proseIn);
  const texts = nodes.map(({ start, end }) => first.code.slice(start, end));
  const numbers = nodes.map((node, i) => [node, i + gap(texts[i])]);
  const list = `LIFTED_PROSE = [${texts.join().replaceAll('\n', ' ')}]`;
  return chunks.map((chunk) => {
    if (chunk === first) return { ...chunk, code: edited(chunk.code, numbers) };
    return chunk === listing ? { ...chunk, code: chunk.code.replace('LIFTED_PROSE = []', () => list) } : chunk;
  });
}
