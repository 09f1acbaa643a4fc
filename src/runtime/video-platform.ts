import type { VideoSample } from 'mediabunny';
import type { ByteFile, BytePipe, ByteSink } from '../formats/video/byte-file.js';

/** Copies I420 planes of limited range into a frame for an encoder. It takes what `new VideoSample()` does. */
export type SampleMaker = (
  data: Uint8Array,
  init: { format: 'I420'; colorSpace: VideoColorSpaceInit } & Record<
    'codedWidth' | 'codedHeight' | 'timestamp' | 'duration',
    number
  >,
) => VideoSample;

export type Mediabunny = typeof import('./mediabunny.js') & { readonly makeSample: SampleMaker };

/** What videos need of a platform. It loads with the first one. */
export interface VideoPlatform {
  /** Reads none of the file yet, where it can. `maxBytes` is for one that must be fetched. */
  openFile(path: string, maxBytes: number, signal?: AbortSignal): Promise<ByteFile | BytePipe>;
  /** Like `writeFile`, for a file that is made part by part. A platform without it gets the file whole. */
  streamFile?(path: string, options: { overwrite: boolean }, write: (sink: ByteSink) => Promise<void>): Promise<void>;
  /** With its codecs ready. `purpose` starts the message for where there are none, as in "reading clip.mp4". */
  loadMediabunny(purpose: string): Promise<Mediabunny>;
}
