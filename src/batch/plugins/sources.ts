// Finds what a plugin is made of. Node could say what it imports, but not which shaders it reads, so its text is searched
// for paths. A file too many only makes a resumed batch do its work again.
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { decodeText } from '../../core/text.js';
import { readWholeFile } from '../../node/files.js';
import type { PluginInfo } from '../../operations/custom.js';
import { digest } from '../preset.js';

/** In quotes: a path that starts with `./` or `../`, or the name of a shader or of data. */
const QUOTED_PATH = /(?<=['"`])(?:\.\.?\/[^'"`\n]+|[^'"`\n]+\.(?:wgsl|json|cube))(?=['"`])/g;
const SCRIPT = /\.[cm]?[jt]s$/;
const DATA = /\.(wgsl|json|cube)$/;

/** `path` is a real path. The revision is the same wherever the files lie, and with any line ends. */
export async function examinePlugin(path: string): Promise<PluginInfo> {
  const files = new Set([path]);
  const digests: string[] = [];
  for (const file of files) {
    const text = decodeText(await readWholeFile(file), file);
    digests.push(digest(text.replaceAll('\r\n', '\n')));
    if (DATA.test(file)) continue;
    for (const name of text.match(QUOTED_PATH) ?? []) {
      // An import starts from the script's folder, and `readFileSync('glow.wgsl')` from the working one.
      const found = findFile(file, resolve(dirname(file), name)) ?? findFile(file, resolve(name));
      if (found && (SCRIPT.test(found) || DATA.test(found))) files.add(found);
    }
  }
  return { files: [...files], revision: digest(digests.join()) };
}

/** As `require` finds it, which may add an extension, and gives the real path. */
function findFile(script: string, path: string): string | undefined {
  try {
    return createRequire(script).resolve(path);
  } catch {
    return undefined;
  }
}
