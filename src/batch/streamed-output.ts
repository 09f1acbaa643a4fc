import type { Producer } from '../api/video/destinations.js';
import { ignore } from '../core/async/promises.js';
import { hasCode } from '../core/errors.js';
import { checksumOf, withPendingFile, writeFailure } from '../node/files.js';
import { stat } from '../node/fs.js';

/**
 * `writeOrMatchFile` for a video, which is written as it is made. `announce` is given its checksum before it takes its
 * name. The result is its size.
 */
export async function streamOutput(
  path: string,
  produce: Producer,
  options: { overwrite: boolean },
  announce?: (crc32: number) => Promise<void>,
): Promise<number> {
  let size = 0;
  await withPendingFile(path, async (file) => {
    await produce({
      kind: file.kind,
      write(bytes, position) {
        size = Math.max(size, position + bytes.length);
        return file.write(bytes, position);
      },
    });
    if (!file.temporary) return file.commit(options);
    // A muxer goes back to fill in lengths, so the bytes are summed once they are all there.
    const crc32 = await checksumOf(file.temporary).catch((error) => Promise.reject(writeFailure(path, error)));
    await announce?.(crc32);
    await file.commit(options).catch(async (error: unknown) => {
      const isAsLong = hasCode(error, 'file-exists') && (await stat(path).catch(ignore))?.size === size;
      if (!isAsLong || (await checksumOf(path).catch(ignore)) !== crc32) throw error;
    });
  });
  return size;
}
