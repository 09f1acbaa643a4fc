import { downloadZip } from 'client-zip';
import type { KilnEngine, KilnImage } from 'kiln-gpu';
import { freeName } from '../ui/files.js';
import { messageOf, withoutExtension } from '../ui/text.js';
import { type Encoding, EXTENSIONS } from './encoding.js';

type StillFormat = Parameters<KilnImage['encode']>[0];

export interface FolderExport {
  readonly kiln: KilnEngine;
  readonly apply: (picture: KilnImage) => KilnImage;
  readonly encoding: Encoding;
  readonly signal: AbortSignal;
  /** Called before each file, with the number that are done. */
  onStart(path: string, finished: number): void;
  onPassedOver(path: string, reason: string): void;
}

/** Within the chosen folder. */
function pathOf({ webkitRelativePath, name }: File): string {
  return webkitRelativePath ? webkitRelativePath.replace(/^[^/]*\//, '') : name;
}

/** In order of their paths, and without the hidden files that systems leave in folders. */
export function visibleFiles(files: readonly File[]): File[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  return files
    .filter((file) => !/(^|\/)(\.|Thumbs\.db$|desktop\.ini$)/.test(pathOf(file)))
    .sort((one, other) => compare(pathOf(one), pathOf(other)));
}

/** Edits one file at a time, so that memory does not grow with their number. The archive keeps the folders. */
export async function zipEdited(files: readonly File[], job: FolderExport): Promise<{ zip: Blob; count: number }> {
  // Many file systems ignore case.
  const taken = new Set<string>();
  async function* entries(): AsyncGenerator<{ name: string; input: Uint8Array }> {
    for (const [i, file] of files.entries()) {
      const path = pathOf(file);
      job.onStart(path, i);
      try {
        const { bytes, extension } = await edited(file, job);
        const wanted = `${path.slice(0, -file.name.length)}${withoutExtension(file.name)}.${extension}`;
        // Windows would take a backslash for a folder.
        const name = freeName(wanted.replaceAll('\\', '_'), (it) => taken.has(it.toLowerCase()));
        taken.add(name.toLowerCase());
        yield { name, input: bytes };
      } catch (error) {
        if (job.signal.aborted) return;
        job.onPassedOver(path, messageOf(error));
      }
    }
  }
  const zip = await downloadZip(entries()).blob();
  job.signal.throwIfAborted();
  return { zip, count: taken.size };
}

/** An animation stays one, as a GIF. */
async function edited(
  file: File,
  { kiln, apply, encoding: { format, quality }, signal }: FolderExport,
): Promise<{ bytes: Uint8Array; extension: string }> {
  const animation = await kiln.openAnimation(file, { signal });
  if (animation.frameCount > 1)
    return { bytes: await animation.map(apply).encode('gif', { signal }), extension: 'gif' };
  const { image } = await animation.frame(0, { signal });
  const bytes = await apply(image).encode(format.toLowerCase() as StillFormat, { quality, signal });
  return { bytes, extension: EXTENSIONS[format] };
}
