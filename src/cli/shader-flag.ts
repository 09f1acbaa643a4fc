import type { Command } from 'commander';
import { pixelFunction } from '../api/custom/pixel-function.js';
import { show } from '../core/errors.js';
import { readWholeFile } from '../node/files.js';
import { numberOrText } from './common.js';
import type { Link } from './step-options.js';
import { UsageError } from './terminal.js';

/** Adds `--shader`. `found` is called for each use, in the order of the command line, with a way to load it. */
export function addShaderFlag(command: Command, found: (load: () => Promise<Link>) => void): void {
  command
    .option('--shader <file>', 'a WGSL pixel function, and its parameters: fx.wgsl,amount=2,tint=1,0.5,0')
    .on('option:shader', (text: string) => found(() => loadShader(text)));
}

async function loadShader(text: string): Promise<Link> {
  const [path, ...settings] = text.split(/,\s*(?=\p{XID_Continue}+=)/u);
  if (path === '') throw new UsageError(`--shader: expected a file, got ${show(text)}`);
  const values = new Map<string, unknown>();
  for (const setting of settings) {
    const [name] = setting.split('=');
    if (values.has(name)) throw new UsageError(`--shader: ${name} is given twice`);
    values.set(name, parseValue(setting.slice(name.length + 1).trim()));
  }
  const effect = pixelFunction(new TextDecoder().decode(await readWholeFile(path)), { name: path });
  return (image) => effect.lower(image, Object.fromEntries(values));
}

function parseValue(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  const items = text.split(/[\s,]+/).map(numberOrText);
  return items.length > 1 ? items : items[0];
}
