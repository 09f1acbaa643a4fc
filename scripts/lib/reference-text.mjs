// The reference page's Markdown, from what `listOperations()` gives.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './project.mjs';
import { picturesOf } from './reference-pictures.mjs';

export const PAGE = join(root, 'docs/reference/operations.md');

/** By folder in src/operations. */
const FAMILIES = {
  color: 'Colour',
  develop: 'Developing a photo',
  histogram: 'Levels from the histogram',
  filter: 'Neighbourhoods',
  masks: 'Edges and masks',
  geometry: 'Geometry',
  layers: 'Layers',
  painting: 'Drawing',
  arithmetic: 'Channels and arithmetic',
  temporal: 'Across frames',
};

const INTRODUCTION = `<!-- Generated from the declarations in src/operations by "npm run docs". Edit those, not this page. -->

# Operations

Each operation is a method of an image, a step of a [recipe](recipes.md) and a flag of \`kiln apply\`, and works on both backends and in every pixel format. Where the first parameter is enough, it needs no name.

\`\`\`js
photo.saturate(1.4);
photo.apply([{ op: 'saturate', amount: 1.4 }]);
// kiln apply in.jpg --saturate 1.4 -o out.jpg
\`\`\`

- An image is RGBA with straight alpha, encoded in its [colour space](color-spaces.md), which is sRGB by default. In formulas, c is each of red, green and blue, from 0 to 1, and luma is 0.299 R + 0.587 G + 0.114 B.
- Steps run in the order written. On \`u8\` and \`u16\` images each clamps to 0..1, and \`f32\` images are never clamped.
- Neighbouring colour, layer and arithmetic steps run as one pass, and keep float precision between them.
- Colour steps leave alpha as it is, and histograms leave out fully transparent pixels.
- Unless it says otherwise, a step is within 1 level in 255 of its formula, 2 in 65,535 on \`u16\`, and 0.0001 on \`f32\`.`;

const flagOf = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function table(header, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

/** A value as JavaScript. */
function literal(value) {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'object')
    return `{ ${Object.entries(value)
      .map(([key, it]) => `${key}: ${literal(it)}`)
      .join(', ')} }`;
  return typeof value === 'string' ? `'${value}'` : String(value);
}

function callOf({ name, parameters, bare, example }) {
  const entries = Object.entries(example).map(([key, value]) => {
    const isInput = ['image', 'lut'].includes(parameters[key].kind);
    return [key, isInput ? value : literal(value)];
  });
  if (entries.length === 0 || (entries.length === 1 && entries[0][0] === bare))
    return `${name}(${entries[0]?.[1] ?? ''})`;
  return `${name}({ ${entries.map((entry) => entry.join(': ')).join(', ')} })`;
}

/** A value as a flag has it. */
function flagValue(kind, value) {
  if (!Array.isArray(value)) return `${value}${{ image: '.png', lut: '.cube' }[kind] ?? ''}`;
  if (kind.startsWith('vec')) return value.join(' ');
  return kind === 'matrix' ? value.map((row) => row.join(' ')).join(' / ') : JSON.stringify(value);
}

function commandOf({ name, parameters, bare, example }) {
  const values = Object.entries(example).map(([key, value], _, all) => {
    const text = flagValue(parameters[key].kind, value);
    return all.length === 1 && key === bare ? text : `${flagOf(key)}=${text}`;
  });
  const argument = values.join(',');
  const quote = /^[\w.,=-]*$/.test(argument) ? '' : argument.includes('"') ? "'" : '"';
  return `--${flagOf(name)} ${quote}${argument}${quote}`.trim();
}

function parameterRow([name, { expected, doc, required, default: fallback }]) {
  const byDefault = required ? 'required' : fallback === undefined ? '' : `\`${literal(fallback)}\``;
  return [`\`${name}\``, expected, byDefault, doc];
}

function section(operation) {
  const { name, summary, details, maxRadius } = operation;
  const { before, after } = picturesOf(name);
  const parameters = Object.entries(operation.parameters).map(parameterRow);
  return [
    `### ${name}`,
    summary,
    details,
    parameters.length > 0 && table(['parameter', 'value', 'default', 'meaning'], parameters),
    maxRadius &&
      `It may read to a radius of ${maxRadius} pixels, unless [\`maxRadius\`](limits.md#radii-and-kernels) says otherwise.`,
    `![Before](../images/operations/${before}) ![After ${name}](../images/operations/${after})`,
    `\`${callOf(operation)}\`, or \`${commandOf(operation)}\``,
  ].filter(Boolean);
}

export function pageText(operations) {
  const families = Object.entries(FAMILIES).map(([folder, title]) => {
    const exported = readFileSync(join(root, 'src/operations', folder, 'index.ts'), 'utf8');
    return { title, members: operations.filter(({ name }) => new RegExp(`[{,] ${name}\\b`).test(exported)) };
  });
  const links = (members) => members.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(', ');
  const contents = table(
    ['family', 'operations'],
    families.map(({ title, members }) => [title, links(members)]),
  );
  const sections = families.flatMap(({ title, members }) => [`## ${title}`, ...members.flatMap(section)]);
  return `${[INTRODUCTION, contents, ...sections].join('\n\n')}\n`;
}
