// The work as text that runs elsewhere. Names come from users' files, so each is quoted for where it goes.
import { listInputs, type Step } from 'kiln-gpu';
import { operationOf, type Values } from '../model/steps.js';
import { wordsOf } from '../ui/text.js';

/** What to export. Images and tables in its steps are the names of files. */
export interface Job {
  readonly input: string;
  readonly output: string;
  readonly steps: readonly Step[];
  readonly isAnimated: boolean;
  /** The input is one. */
  readonly isVideo?: boolean;
  readonly quality?: number;
  /** A pixel function that follows the steps. The values of its `images` are the names of files. */
  readonly shader?: {
    readonly name: string;
    readonly text: string;
    readonly values: Values;
    readonly images: readonly string[];
  };
}

export function recipeOf({ steps }: Job): string {
  const lines = steps.map((step) => `\n    ${literal(step, JSON.stringify, JSON.stringify)}`);
  return `{\n  "version": 1,\n  "steps": [${lines.join(',')}\n  ]\n}\n`;
}

/** For a POSIX shell. */
export function commandOf({ input, output, steps, quality, shader }: Job): string {
  const lines = [['kiln', 'apply', asPath(input)], ...steps.map(flagOf)];
  if (shader) {
    const settings = Object.entries(shader.values).map(([key, value]) => `${key}=${value}`);
    lines.push(['--shader', [asPath(shader.name), ...settings].join(',')]);
  }
  lines.push([...(quality === undefined ? [] : ['--quality', `${quality}`]), '-o', asPath(output)]);
  return `${lines.map((words) => words.map(shellWord).join(' ')).join(' \\\n  ')}\n`;
}

export function typeScriptOf({ input, output, steps, isAnimated, isVideo, quality, shader }: Job): string {
  const inputs = listInputs(steps);
  const variableFor = (name: unknown): string => `input${inputs.findIndex((it) => it.name === name) + 1}`;
  const calls = steps.map(({ op, ...values }) => {
    const { parameters } = operationOf({ op });
    const entries = Object.entries(values).map(([key, value]) => {
      const isFile = ['image', 'lut'].includes(parameters[key].kind);
      return `${key}: ${isFile ? variableFor(value) : literal(value)}`;
    });
    return `.${op}(${entries.length > 0 ? `{ ${entries.join(', ')} }` : ''})`;
  });
  if (shader) {
    const written = ([key, value]: [string, unknown]): string =>
      ` ${key}: ${shader.images.includes(key) ? `await kiln.open(${literal(value)})` : literal(value)}`;
    const entries = Object.entries(shader.values).map(written).join(',');
    calls.push(`.shade(effect, {${entries && `${entries} `}})`);
  }
  const chain = (indent: string): string => calls.map((call) => `\n${indent}${call}`).join('');
  const [frames, open] = isVideo ? ['video', 'openVideo'] : ['animation', 'openAnimation'];
  const still = isVideo
    ? `const { image } = await (await kiln.openVideo(${quoted(input)})).frameAt(0);`
    : `const image = await kiln.open(${quoted(input)});`;
  const save = `.save(${quoted(output)}${quality === undefined ? '' : `, { quality: ${quality} }`});`;
  return [
    `import { createEngine${shader ? ', pixelFunction' : ''} } from 'kiln-gpu';\n`,
    ...(shader ? [`const effect = pixelFunction(\`\n${shader.text.replace(/[\\`]|\$(?={)/g, '\\$&')}\`);\n`] : []),
    'const kiln = await createEngine();',
    ...inputs.map(
      ({ name, kind }) =>
        `const ${variableFor(name)} = await kiln.${kind === 'lut' ? 'openLut' : 'open'}(${quoted(name)});`,
    ),
    isAnimated
      ? `const ${frames} = await kiln.${open}(${quoted(input)});\nawait ${frames}\n  .map((image) => image${chain('    ')})\n  ${save}`
      : `${still}\nawait image${chain('  ')}\n  ${save}`,
    'await kiln.dispose();\n',
  ].join('\n');
}

function flagOf({ op, ...values }: Step): string[] {
  const flag = `--${wordsOf(op).join('-')}`;
  const entries = Object.entries(values);
  const textOf = (value: unknown): string =>
    Array.isArray(value) ? value.map(textOf).join(Array.isArray(value[0]) ? ' / ' : ' ') : String(value);
  if (entries.length === 0) return [flag];
  const [[key, value]] = entries;
  // A bare value must look like no flag and no key.
  if (entries.length === 1 && key === operationOf({ op }).bare && /^\w[^=]*$/.test(textOf(value)))
    return [flag, textOf(value)];
  return [flag, entries.map(([key, value]) => `${key}=${textOf(value)}`).join(',')];
}

function asPath(name: string): string {
  return name.startsWith('-') ? `./${name}` : name;
}

function shellWord(word: string): string {
  return /^[\w.,/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
}

/** Data on one line. */
function literal(value: unknown, writeText = quoted, writeKey: (key: string) => string = String): string {
  const write = (part: unknown): string => literal(part, writeText, writeKey);
  if (typeof value === 'string') return writeText(value);
  if (Array.isArray(value)) return `[${value.map(write).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const entries = Object.entries(value).map(([key, part]) => `${writeKey(key)}: ${write(part)}`);
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
}
