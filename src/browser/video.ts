import { fileOfBlob } from '../api/video/sources.js';
import { KilnError } from '../core/errors.js';
import type { VideoPlatform } from '../runtime/video-platform.js';
import { fetchBody } from './files.js';

export const videoPlatform: VideoPlatform = {
  // A browser keeps a large Blob on disk.
  openFile: async (url, maxBytes, signal) => fileOfBlob(await fetchBody(url, maxBytes, signal, (it) => it.blob()), url),
  async loadMediabunny(purpose) {
    if (typeof VideoDecoder === 'undefined') {
      const reason = 'which this browser lacks, or keeps for pages from https or localhost; Y4M needs none';
      throw new KilnError('unsupported-format', `${purpose} needs WebCodecs, ${reason}`);
    }
    const mediabunny = await import('../runtime/mediabunny.js');
    mediabunny.Logging.level = mediabunny.LogLevel.Silent;
    return { ...mediabunny, makeSample: (data, init) => new mediabunny.VideoSample(data, init) };
  },
};
