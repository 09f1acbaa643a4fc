// The work as text that runs elsewhere. Names come from users' files, so each is quoted for where it goes.
import { type InputInfo, listInputs, type Step } from 'kiln-gpu';
import { mapFiles } from '../model/step-files.js';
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
  /** Of an animation or a video, the one frame that is wanted. */
  readonly frame?: { readonly index: number; readonly timeMs: number };
  readonly quality?: number;
  /** A pixel function that follows the steps. The values of its `images` are the names of files, or nothing for the input. */
  readonly shader?: {
    readonly name: string;
    readonly text: string;
    readonly values: Values;
    readonly images: readonly string[];
  };
}

/** Source code, which `literal` writes as it is. */
class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export function recipeOf({ steps }: Job): string {
  const lines = steps.map((step) => `\n    ${literal(step, JSON.stringify, JSON.stringify)}`);
  return `{\n  "version": 1,\n  "steps": [${lines.join(',')}\n  ]\n}\n`;
}

/** For a POSIX shell. */
export function commandOf(job: Job): string {
  const { input, output, steps, isAnimated, frame, quality, shader } = job;
  const commands: string[][][] = [];
  const picking = frame ? [['--frames', `${frame.index}`]] : [];
  const lines = [['kiln', 'apply', asPath(input)], ...picking, ...steps.map(flagOf)];
  if (shader) {
    const ownKey = keyOfInput(job);
    if (ownKey && isAnimated) {
      return `# A command cannot give each frame to the function as "${ownKey}".\n# Choose a file for it, or take the TypeScript.\nfalse\n`;
    }
    const picture = ownKey && frame ? `${output}.frame.png` : input;
    if (picture !== input) commands.push([lines[0], ...picking, ['-o', asPath(picture)]]);
    const settings = Object.entries(shader.values).map(([key, value]) => `${key}=${value ?? picture}`);
    lines.push(['--shader', [asPath(shader.name), ...settings].join(',')]);
  }
  commands.push([...lines, [...(quality === undefined ? [] : ['--quality', `${quality}`]), '-o', asPath(output)]]);
  return commands.map((it) => `${it.map((words) => words.map(shellWord).join(' ')).join(' \\\n  ')}\n`).join('');
}

export function typeScriptOf(job: Job): string {
  const { input, output, steps, isAnimated, isVideo, quality, shader } = job;
  const inputs = inputsOf(job);
  const variableFor = (name: unknown): Code =>
    new Code(name === undefined ? 'image' : `input${inputs.findIndex((it) => it.name === name) + 1}`);
  const calls = steps.map((step) => {
    const { op, ...values } = mapFiles(step, ({ name }) => variableFor(name));
    return `.${op}(${Object.keys(values).length > 0 ? literal(values) : ''})`;
  });
  if (shader) {
    const images = shader.images.map((key) => [key, variableFor(shader.values[key])]);
    calls.push(`.shade(effect, ${literal({ ...shader.values, ...Object.fromEntries(images) })})`);
  }
  const chain = (indent: string): string => calls.map((call) => `\n${indent}${call}`).join('');
  const [frames, open] = isVideo ? ['video', 'openVideo'] : ['animation', 'openAnimation'];
  const opening = `const ${frames} = await kiln.${open}(${quoted(input)});`;
  const seek = job.frame && (isVideo ? `frameAt(${job.frame.timeMs})` : `frame(${job.frame.index})`);
  const still = seek
    ? `${opening}\nconst { image } = await ${frames}.${seek};`
    : `const image = await kiln.open(${quoted(input)});`;
  const save = `.save(${quoted(output)}${quality === undefined ? '' : `, { quality: ${quality} }`});`;
  return [
    `import { createEngine${shader ? ', pixelFunction' : ''} } from 'kiln-gpu';\n`,
    ...(shader ? [`const effect = pixelFunction(\`\n${shader.text.replace(/[\\`]|\$(?={)/g, '\\$&')}\`);\n`] : []),
    'const kiln = await createEngine();',
    ...inputs.map(
      ({ name, kind }) =>
        `const ${variableFor(name).text} = await kiln.${kind === 'lut' ? 'openLut' : 'open'}(${quoted(name)});`,
    ),
    isAnimated
      ? `${opening}\nawait ${frames}\n  .map((image) => image${chain('    ')})\n  ${save}`
      : `${still}\nawait image${chain('  ')}\n  ${save}`,
    'await kiln.dispose();\n',
  ].join('\n');
}

/** The files that the steps and the pixel function read. */
export function inputsOf({ steps, shader }: Pick<Job, 'steps' | 'shader'>): InputInfo[] {
  const names = shader?.images.flatMap((key) => (shader.values[key] as string | undefined) ?? []) ?? [];
  const all = [...listInputs(steps), ...names.map((name) => ({ name, kind: 'image' as const }))];
  return all.filter(({ name }, i) => all.findIndex((it) => it.name === name) === i);
}

/** A parameter of the pixel function that is given the input itself. */
function keyOfInput({ shader }: Job): string | undefined {
  return shader?.images.find((key) => shader.values[key] === undefined);
}

function flagOf({ op, ...values }: Step): string[] {
  const flag = `--${wordsOf(op).join('-')}`;
  const { bare } = operationOf({ op });
  const entries = Object.entries(values).map(([key, value]) => [key, textOf(value)]);
  if (entries.length === 0) return [flag];
  const [[key, text]] = entries;
  // A bare value must look like no flag and no key.
  if (entries.length === 1 && key === bare && /^\w[^=]*$/.test(text)) return [flag, text];
  return [flag, entries.map((entry) => entry.join('=')).join(',')];
}

function textOf(value: unknown): string {
  if (Array.isArray(value) && value.flat().every((it) => typeof it === 'object')) return JSON.stringify(value);
  return Array.isArray(value) ? value.map(textOf).join(Array.isArray(value[0]) ? ' / ' : ' ') : String(value);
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
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return writeText(value);
  if (Array.isArray(value)) return `[${value.map(write).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const entries = Object.entries(value)
    .filter(([, part]) => part !== undefined)
    .map(([key, part]) => `${writeKey(key)}: ${write(part)}`);
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
}
