import type { Producer } from '../../api/video/destinations.js';
import type { VideoProgress } from '../../api/video/options.js';
import { hasCode } from '../../core/errors.js';
import { removeLeftovers, withPendingFile, writeFailure } from '../../node/files.js';
import { STANDARD_STREAM, withStopSignal } from '../common.js';
import { withFrameBar } from '../reports/progress-bar.js';
import { ExitCode, report } from '../terminal.js';

export interface LongWork {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: VideoProgress) => void;
}

/** Runs work on many frames with a progress bar. Ctrl-C stops it in good order, so that no temporary file stays. */
export function withProgress(work: (options: LongWork) => Promise<void>): Promise<void> {
  return withStopSignal(async (signal) => {
    try {
      await withFrameBar((onProgress) => work({ signal, onProgress }));
    } catch (error) {
      // Ctrl-C also ends the program that feeds the pipe, which then looks cut off.
      if (!signal.aborted) throw error;
      report('stopped');
      process.exitCode = ExitCode.interrupted;
    }
  });
}

/** Writes a video as it is made, to a file or to stdout. */
export async function streamTo(path: string, overwrite: boolean, produce: Producer): Promise<void> {
  if (path === STANDARD_STREAM) return streamToStdout(produce);
  // A run that was killed outright may have left gigabytes.
  await removeLeftovers([path]);
  await withPendingFile(path, (file) => produce(file).then(() => file.commit({ overwrite })));
}

async function streamToStdout(produce: Producer): Promise<void> {
  let hasFailed = false;
  const write = (bytes: Uint8Array): Promise<void> =>
    new Promise((resolve, reject) => {
      process.stdout.write(bytes, (error) => {
        hasFailed ||= Boolean(error);
        return error ? reject(writeFailure('stdout', error)) : resolve();
      });
    });
  // The stream's own listener reports its failures, and takes a reader that has seen enough for none.
  await produce({ kind: 'pipe', write }).catch((error: unknown) => {
    if (!hasFailed || !hasCode(error, 'write-failed')) throw error;
  });
}
