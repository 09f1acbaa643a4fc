import type { Command } from 'commander';
import type { InputFile } from '../../api/files/step-inputs.js';
import type { CodedStep } from '../../batch/instructions.js';
import { standIn } from '../../batch/probe.js';
import { show } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import type { ImageNode } from '../../graph/nodes.js';
import { readWholeFile } from '../../node/files.js';
import { UsageError } from '../terminal.js';
import { parsePairs } from './pairs.js';
import { booleanOrText, numbersOrTexts } from './values.js';

/** Adds `--shader`. `found` is called for each use, in the order of the command line, with a way to load it. */
export function addShaderFlag(command: Command, found: (load: () => Promise<CodedStep>) => void): void {
  command
    .option('--shader <file>', 'a WGSL pixel function, and its parameters: fx.wgsl,amount=2,tint=1,0.5,0,other=b.png')
    .on('option:shader', (text: string) => found(() => loadShader(text)));
}

async function loadShader(text: string): Promise<CodedStep> {
  // A key is a name in WGSL.
  const [[, path = ''] = [], ...pairs] = parsePairs('--shader', text, {
    pattern: '\\p{XID_Continue}+',
    startsBare: true,
  });
  if (path === '') throw new UsageError(`--shader: expected a file, got ${show(text)}`);
  const wgsl = decodeText(await readWholeFile(path), path);
  const effect = (await import('../../api/custom/pixel-function.js')).pixelFunction(wgsl, { name: path });
  const [parameters, inputs]: [[string, unknown][], InputFile[]] = [[], []];
  for (const [name = '', value] of pairs) {
    const kind = Object.hasOwn(effect.parameters, name) ? effect.parameters[name].kind : '';
    if (kind === 'image') inputs.push({ name, kind, path: value });
    else parameters.push([name, kind === 'list' ? numbersOrTexts('--shader', value) : parseValue(value.trim())]);
  }
  const values = Object.fromEntries(parameters);
  const transform = (image: ImageNode, images?: object): ImageNode => effect.lower(image, { ...values, ...images });
  // A bad parameter is refused before any picture is read.
  transform(standIn(), Object.fromEntries(inputs.map(({ name }) => [name, { node: standIn() }])));
  // The images' contents count too, but not their paths.
  const images = inputs.length > 0 ? inputs.map(({ name }) => name) : undefined;
  return { name: '--shader', identity: { wgsl, parameters: values, images }, transform, inputs, file: path };
}

function parseValue(text: string): unknown {
  const truth = booleanOrText(text);
  if (typeof truth === 'boolean') return truth;
  const items = numbersOrTexts('--shader', text);
  return items.length > 1 ? items : items[0];
}
