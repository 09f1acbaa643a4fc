import { h } from '../ui/dom.js';

const KINDS = {
  comment: /\/\/.*/,
  attribute: /@\w+/,
  keyword:
    /\b(?:alias|break|case|const|continue|default|else|fn|for|if|let|loop|return|struct|switch|uniform|var|while)\b/,
  type: /\b(?:array|bool|[fiu]32|vec[234][fiu]?|mat[234]x[234]f?)\b/,
  number: /\b(?:true|false|\d[\w.]*)/,
};

const TOKEN = new RegExp(
  Object.values(KINDS)
    .map(({ source }) => `(${source})`)
    .join('|'),
  'g',
);

/** A line of WGSL as text and coloured spans. */
export function highlight(line: string): (string | Node)[] {
  const parts: (string | Node)[] = [];
  let end = 0;
  for (const match of line.matchAll(TOKEN)) {
    const className = Object.keys(KINDS)[match.slice(1).findIndex(Boolean)];
    parts.push(line.slice(end, match.index), h('span', { className }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}
