import { operationOf } from '../../model/steps.js';
import { FAMILY_OF } from '../families.js';

/** What photographers call an operation, where its name, its summary and its parameters do not say so. */
const OTHER_NAMES: Readonly<Record<string, string>> = {
  colorMixer: 'hsl',
  composite: 'watermark overlay logo',
  grayscale: 'black and white monochrome',
  pad: 'border frame',
  rectify: 'perspective keystone',
  rotate: 'straighten',
  saturate: 'saturation',
  underMask: 'gradient graduated local adjustment dodge burn',
};

/** Without case, spaces and hyphens, and in one spelling. */
function plain(text: string): string {
  return text.toLowerCase().replace(/[\s-]/g, '').replaceAll('colou', 'colo').replaceAll('grey', 'gray');
}

/** The best match comes first: by name, by another name, by summary, and then by all the words anywhere. */
export function search(ops: readonly string[], typed: string): string[] {
  const wanted = plain(typed);
  const words = typed.split(/\s+/).map(plain);
  const allAbout = (op: string): string => {
    const { summary, parameters } = operationOf({ op });
    return plain([op, OTHER_NAMES[op], summary, FAMILY_OF.get(op), ...Object.keys(parameters)].join());
  };
  const tests = [
    (op: string) => plain(op) === wanted,
    (op: string) => plain(op).startsWith(wanted),
    (op: string) => plain(op).includes(wanted),
    (op: string) => plain(OTHER_NAMES[op] ?? '').includes(wanted),
    (op: string) => plain(operationOf({ op }).summary).includes(wanted),
    (op: string) => words.every((word) => allAbout(op).includes(word)),
  ];
  return [...new Set(tests.flatMap((test) => ops.filter(test)))];
}
