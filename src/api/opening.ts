import { asKilnError, KilnError } from '../core/errors.js';
import { bytesOf } from '../core/memory.js';
import { invalidParameter } from '../core/parameters.js';
import { decodePpm, isPpm } from '../formats/ppm.js';
import type { DecodedPicture } from './platform.js';
import type { Session } from './session.js';

/** A path, a file's bytes, or a Blob. */
export type FileSource = string | Uint8Array | ArrayBuffer | Blob;

/** A file's content, and what messages call it. */
export interface LoadedFile {
  readonly bytes: Uint8Array;
  readonly name: string;
}

export async function loadFile({ platform }: Session, action: string, source: FileSource): Promise<LoadedFile> {
  let file: LoadedFile;
  if (typeof source === 'string' && source !== '') file = { bytes: await platform.readFile(source), name: source };
  else if (ArrayBuffer.isView(source)) file = { bytes: bytesOf(source), name: 'the data' };
  else if (source instanceof ArrayBuffer) file = { bytes: new Uint8Array(source), name: 'the data' };
  else if (source instanceof Blob) file = await loadBlob(source);
  else throw invalidParameter(action, 'the source', 'a path, bytes or a Blob', source);
  if (file.bytes.length === 0) throw new KilnError('damaged-file', `${file.name} is empty: expected an image`);
  return file;
}

async function loadBlob(blob: Blob & { name?: string }): Promise<LoadedFile> {
  const name = blob.name ?? 'the Blob';
  try {
    return { bytes: new Uint8Array(await blob.arrayBuffer()), name };
  } catch (error) {
    throw asKilnError(error, 'read-failed', `cannot read ${name}`);
  }
}

/** The content decides the format, never the name. */
export async function decodeFile(
  { platform, settings }: Session,
  { bytes, name }: LoadedFile,
): Promise<DecodedPicture> {
  if (isPpm(bytes)) return { ...decodePpm(bytes, name, settings.maxPixels), fileFormat: 'ppm' };
  return platform.decode(bytes, name, settings.maxPixels);
}
