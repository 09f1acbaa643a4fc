// A grid past the device's limit runs as several dispatches. The entry point adds each part's place to the ids that it
// is given, so its code sees one grid.

import {
  type Declaration,
  declarationsUsedBy,
  inserted,
  type ParsedSource,
  readList,
  replaced,
  spanOf,
} from '../../wgsl/declarations.js';
import type { Triple } from '../../wgsl/shader.js';
import type { Token } from '../../wgsl/tokens.js';
import { endOf } from '../../wgsl/tokens.js';
import type { Edit } from '../../wgsl/user-source.js';

/** The built-in values that differ between a part and the whole, in the order of `GridPart.shifts`. */
export const SHIFTED_IDS = ['global_invocation_id', 'workgroup_id', 'num_workgroups'];

export interface GridPart {
  readonly workgroups: Triple;
  readonly shifts: readonly (readonly number[])[];
}

/** `limit` is the most workgroups that one dispatch may have on an axis. */
export function partsOfGrid(whole: Triple, workgroupSize: Triple, limit: number): GridPart[] {
  if (Math.max(...whole) <= limit) return [{ workgroups: whole, shifts: [] }];
  const [xs, ys, zs] = whole.map((count) => Array.from({ length: Math.ceil(count / limit) }, (_, i) => i * limit));
  const corners = zs.flatMap((z) => ys.flatMap((y) => xs.map((x) => [x, y, z])));
  return corners.map((corner) => {
    const [x, y, z] = corner.map((first, axis) => Math.min(limit, whole[axis] - first));
    const firstThread = corner.map((first, axis) => first * workgroupSize[axis]);
    return { workgroups: [x, y, z], shifts: [firstThread, corner, [whole[0] - x, whole[1] - y, whole[2] - z]] };
  });
}

/** Has the entry point take each argument under another name, and declare the user's own as its shifted value. */
export function shiftIds(
  source: ParsedSource,
  { tokens }: Declaration,
  prefix: string,
  shiftOf: (index: number) => string,
): Edit[] {
  const { args, last } = readList(source, tokens, 2);
  const bodyStart = endOf(tokens.slice(last).find(({ text }) => text === '{') as Token);
  return args.flatMap((argument, i) => {
    const colon = argument.findIndex(({ text }) => text === ':');
    const struct = declarationsUsedBy(source, argument.slice(colon + 1)).find(({ keyword }) => keyword === 'struct');
    const [name, given, shifted] = [argument[colon - 1], `${prefix}given${i}`, `${prefix}shifted${i}`];
    const additions = builtinsIn(struct?.tokens ?? argument).flatMap(({ builtin, holder }) => {
      const index = SHIFTED_IDS.indexOf(builtin);
      return index < 0 ? [] : [`${shifted}${struct ? `.${holder}` : ''} += ${shiftOf(index)};`];
    });
    if (additions.length === 0) return [];
    const opening = ` var ${shifted} = ${given}; ${additions.join(' ')} let ${name.text} = ${shifted};`;
    return [replaced(spanOf([name]), given), inserted(bodyStart, opening)];
  });
}

/** Each `@builtin(…)`, and the name of the argument or member that it stands before. */
function builtinsIn(tokens: readonly Token[]): { builtin: string; holder: string }[] {
  const texts = tokens.map(({ text }) => text);
  return texts.flatMap((text, i) =>
    text === '@' && texts[i + 1] === 'builtin'
      ? [{ builtin: texts[i + 3], holder: texts[texts.indexOf(':', i) - 1] }]
      : [],
  );
}
