import { reasonOf } from '../../core/errors.js';
import { refuseExisting, writeWholeFile } from '../../node/files.js';
import { STANDARD_STREAM } from '../common.js';
import { UsageError } from '../terminal.js';

/** Refuses an output that cannot be written before any work is done, and gives the way to write it. */
export async function claimOutput(path: string, overwrite = false): Promise<(bytes: Uint8Array) => Promise<void>> {
  if (path !== STANDARD_STREAM) {
    if (!overwrite) await refuseExisting(path);
    return (bytes) => writeWholeFile(path, bytes, { overwrite });
  }
  if (process.stdout.isTTY) throw new UsageError('stdout is a terminal; redirect it, or give -o a file');
  return async (bytes) => void process.stdout.write(bytes);
}

/** Nothing for stdout. */
export function formatOfOutput<Format>(output: string, formatOf: (path: string) => Format): Format | undefined {
  try {
    return output === STANDARD_STREAM ? undefined : formatOf(output);
  } catch (error) {
    throw new UsageError(reasonOf(error));
  }
}
