import { throwIfAborted } from '../../../core/async/abort.js';
import { KilnError } from '../../../core/errors.js';
import { roundUp } from '../../../core/memory.js';
import { damagedFile } from '../../../formats/file-checks.js';
import { latin1 } from '../../../formats/signatures.js';
import { type ByteFile, readPart } from '../../../formats/video/byte-file.js';
import { FRAME_MARKER, LONGEST_LINE, parseY4mHeader, type Y4mHeader } from '../../../formats/video/y4m.js';
import type { FrameRange } from '../../frames/frame-stream.js';
import { nodeOfPlanes } from '../../image/from-planes.js';
import type { Clip } from '../clip.js';
import type { StoredVideo, VideoReading } from '../reading.js';
import type { PipeReader } from '../sources.js';
import { evenTimeline, timingOf } from '../timeline.js';

/** Gives the planes of each frame in a range, in memory of their own. */
type PlaneReader = (range: FrameRange, signal?: AbortSignal) => AsyncIterable<Uint8Array>;

const NEUTRAL_CHROMA = 128;
/** Planes are copied fastest from a multiple of this. */
const ALIGNMENT = 8;

export async function readY4mFile(file: ByteFile, reading: VideoReading): Promise<StoredVideo> {
  const { name, session } = reading;
  const [line, marker, more] = latin1(await readPart(file, 0, 2 * LONGEST_LINE)).split('\n', 3);
  if (more === undefined || !isMarker(marker)) throw damagedFile(name, 'expected a header and a frame after it');
  const header = parseY4mHeader(line, name);
  reading.checkShape(header);
  // Every frame's line is taken to be as long as the first one's, so that any frame can be found at once.
  const [start, markerBytes] = [line.length + 1, marker.length + 1];
  const frameBytes = markerBytes + header.storedBytes;
  const frameCount = Math.floor((file.size - start) / frameBytes);
  if (frameCount === 0) throw damagedFile(name, 'its first frame is not whole');
  if (start + frameCount * frameBytes < file.size) reading.reportDamage(`frame ${frameCount} is not whole`);
  reading.checkLength(header, frameCount, (1000 * frameCount) / header.frameRate);

  const lead = roundUp(markerBytes, ALIGNMENT);
  return storedVideo(header, frameCount, reading, async function* ({ first, end }) {
    for (let index = first; index < end; index++) {
      const bytes = session.allocateInternal(lead + header.planeBytes);
      const frame = bytes.subarray(lead - markerBytes, lead + header.storedBytes);
      await file.read(start + index * frameBytes, frame);
      const found = latin1(frame.subarray(0, markerBytes));
      if (!found.endsWith('\n') || !isMarker(found.slice(0, -1))) return reading.reportDamage(misplaced(index));
      yield bytes.subarray(lead);
    }
  });
}

export async function readY4mPipe(pipe: PipeReader, reading: VideoReading): Promise<StoredVideo> {
  const { name, session } = reading;
  const header = parseY4mHeader((await readLine(pipe, reading.settings.signal)) ?? '', name);
  let isSpent = false;
  return storedVideo(header, Number.POSITIVE_INFINITY, reading, async function* ({ first, end }, signal) {
    if (isSpent) throw new KilnError('read-failed', `${name} is a pipe, which can be read only once`);
    isSpent = true;
    try {
      let planes: Uint8Array | undefined;
      for (let index = 0; index < end; index++) {
        const line = await readLine(pipe, signal);
        if (line === undefined && index === 0) throw damagedFile(name, 'expected a header and a frame after it');
        if (line === undefined) return;
        if (!isMarker(line)) return reading.reportDamage(misplaced(index));
        reading.checkLength(header, index + 1, (1000 * (index + 1)) / header.frameRate);
        // Frames that are passed over share their memory.
        if (!planes || index > first) planes = session.allocateInternal(header.planeBytes);
        const filled = await pipe.fill(planes.subarray(0, header.storedBytes), signal);
        if (filled < header.storedBytes) return reading.reportDamage(`frame ${index} is not whole`);
        if (index >= first) yield planes;
      }
    } finally {
      pipe.close();
    }
  });
}

function storedVideo(header: Y4mHeader, frameCount: number, reading: VideoReading, read: PlaneReader): StoredVideo {
  const { width, height, format, fullRange, chromaSiting } = header;
  const size = reading.checkShape(header);
  const timeline = evenTimeline(header.frameRate, frameCount);
  const options = { copy: false, colorSpace: reading.settings.colorSpace };
  const clip: Clip = {
    timeline,
    chromaSiting,
    repeats: Number.POSITIVE_INFINITY,
    warnings: reading.warnings,
    size: () => size,
    async *frames(signal, range = { first: 0, end: frameCount }) {
      let index = range.first;
      for await (const data of read(range, signal)) {
        throwIfAborted(signal);
        data.fill(NEUTRAL_CHROMA, header.storedBytes);
        const stored = nodeOfPlanes(
          reading.session,
          { width, height, format, data, chromaSiting, colorSpace: { fullRange } },
          options,
        );
        yield { node: reading.asShown(stored, header), ...timingOf(timeline, index++) };
      }
    },
  };
  return { clip, shape: header };
}

function isMarker(line: string): boolean {
  return line === FRAME_MARKER || line.startsWith(`${FRAME_MARKER} `);
}

function misplaced(index: number): string {
  return `frame ${index} does not start where its header's size puts it`;
}

/** Without its line break. There is none at the end of the pipe. */
async function readLine(pipe: PipeReader, signal: AbortSignal | undefined): Promise<string | undefined> {
  const byte = new Uint8Array(1);
  let line = '';
  while (line.length < LONGEST_LINE && (await pipe.fill(byte, signal)) > 0) {
    if (latin1(byte) === '\n') return line;
    line += latin1(byte);
  }
  return line || undefined;
}
