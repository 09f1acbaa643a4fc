// WGSL tells `array<f32, 3>` from comparisons by the marks alone, before it knows any name. So `vec2(a < b, c > d)` has
// a template list too, and is a mistake.
import { endOf, type Token } from './tokens.js';
import { errorAt, type UserSource } from './user-source.js';

const NAME = /^[\p{XID_Start}_]/u;
const TAKES_TEMPLATE = /^(?:var|array|atomic|bitcast|ptr|vec[234]|mat[234]x[234]|texture_\w+)$/;

/** The offset of each `<` that opens a template list. */
export function findTemplateLists(source: UserSource, tokens: readonly Token[]): Set<number> {
  const openers = new Set<number>();
  /** Each `<` that may yet be closed, and how many brackets were open there. */
  let pending: { name: Token; index: number; depth: number }[] = [];
  let depth = 0;
  for (let i = 1; i < tokens.length; i++) {
    const [before, { text, index }, next] = [tokens[i - 1], tokens[i], tokens[i + 1]];
    const pair = next?.index === endOf(tokens[i]) ? text + next.text : '';
    const last = pending.at(-1);
    if (text === '>' && last?.depth === depth) {
      if (!TAKES_TEMPLATE.test(last.name.text)) {
        const advice = 'to compare, put each comparison in parentheses';
        throw errorAt(source, last.name.index, `'${last.name.text}<…>' is read as a template list; ${advice}`);
      }
      openers.add(last.index);
      pending.pop();
    } else if (/^(<<|[<>=!]=)$/.test(pair)) i++;
    else if (text === '<' && NAME.test(before.text)) pending.push({ name: before, index, depth });
    else if (/^[;{:=]$/.test(text)) pending = [];
    else if (/^[([]$/.test(text)) depth++;
    else if (/^[)\]]$/.test(text) || /^(&&|\|\|)$/.test(pair)) {
      pending = pending.filter((it) => it.depth < depth);
      if (/^[)\]]$/.test(text)) depth--;
    }
  }
  return openers;
}
