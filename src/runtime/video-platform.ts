import type { ByteFile, BytePipe, ByteSink } from '../formats/video/byte-file.js';

export type Mediabunny = typeof import('./mediabunny.js');

/** What videos need of a platform. It loads with the first one. */
export interface VideoPlatform {
  /** Reads none of the file yet, where it can. `maxBytes` is for one that must be fetched. */
  openFile(path: string, maxBytes: number, signal?: AbortSignal): Promise<ByteFile | BytePipe>;
  /** Like `writeFile`, for a file that is made part by part. A platform without it gets the file whole. */
  streamFile?(path: string, options: { overwrite: boolean }, write: (sink: ByteSink) => Promise<void>): Promise<void>;
  /** With its codecs ready. `purpose` starts the message for where there are none, as in "reading clip.mp4". */
  loadMediabunny(purpose: string): Promise<Mediabunny>;
}
