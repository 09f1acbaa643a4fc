// MP4, MOV, WebM and MKV, through Mediabunny. Opening lists every frame's time and decodes the first frame. Each pass
// over the frames then has a decoder of its own, which is closed when the pass ends.
import type { EncodedPacket, Input, InputTrack, InputVideoTrack, VideoSample } from 'mediabunny';
import { throwIfAborted } from '../../../core/async/abort.js';
import { ignore } from '../../../core/async/promises.js';
import { asKilnError, KilnError, reasonOf, show } from '../../../core/errors.js';
import { damagedFile } from '../../../formats/file-checks.js';
import { type ByteFile, readPart } from '../../../formats/video/byte-file.js';
import { claimsOf } from '../../../formats/video/claims.js';
import { endsOfParts } from '../../../formats/video/edit-list.js';
import type { VideoFormat } from '../../../formats/video/video-formats.js';
import type { Mediabunny } from '../../../runtime/video-platform.js';
import type { FrameRange } from '../../frames/frame-stream.js';
import type { Clip, Sound } from '../clip.js';
import type { StoredShape, StoredVideo, VideoReading } from '../reading.js';
import { listedTimeline, timingOf } from '../timeline.js';
import { nodeOfSample } from './samples.js';

/** A video track, with when each of its frames is shown, in the file's own seconds. The last time is the end. */
interface ListedTrack {
  readonly mediabunny: Mediabunny;
  readonly track: InputVideoTrack;
  readonly times: readonly number[];
  /** Whether the file holds later frames, which its edit list hides. */
  readonly isTrimmed: boolean;
}

/** Decoders keep times in whole microseconds. */
const SLACK = 2e-6;
/** For a lone frame that has no duration. */
const USUAL_DELAY = 0.04;

export async function readContainer(file: ByteFile, format: VideoFormat, reading: VideoReading): Promise<StoredVideo> {
  const { byteLength: claimed, packetCount, index } = await claimsOf(file, format);
  if (packetCount > file.size) throw overfull(file);
  const isCutOff = claimed > file.size;
  if (isCutOff) reading.reportDamage(`expected ${claimed} bytes, got ${file.size}`);
  const mediabunny = await (await reading.session.platform.loadVideo()).loadMediabunny(`reading ${file.name}`);
  const { Input, CustomSource, MP4, QTFF, WEBM, MATROSKA } = mediabunny;
  const source = new CustomSource({
    getSize: () => file.size,
    read: (start, end) => readPart(file, start, end - start),
    prefetchProfile: 'fileSystem',
    // What was only read ahead fails again when it is needed.
    handleUnhandledError: ignore,
  });
  const input = new Input({ source, formats: [MP4, QTFF, WEBM, MATROSKA] });
  try {
    const track = await videoTrackOf(input, reading);
    // An edit list is written before any fragments, so it knows nothing of their length.
    const end = index && packetCount === 0 ? endOfEdit(await readPart(file, ...index), track, reading) : Infinity;
    // An index lists frames whether or not their data is there.
    const listed = await listTimes(packetsOf(mediabunny, track, file, !isCutOff), end, reading);
    // Only an MP4's index can name the same bytes again and again.
    for (const sound of format === 'mp4' || format === 'mov' ? await input.getAudioTracks() : []) {
      for await (const _ of packetsOf(mediabunny, sound, file, true)) throwIfAborted(reading.settings.signal);
    }
    return await storedVideo({ mediabunny, track, ...listed }, input, reading);
  } catch (error) {
    input.dispose();
    throw asKilnError(error, 'damaged-file', `${file.name} is damaged or cut off`);
  }
}

async function videoTrackOf(input: Input, reading: VideoReading): Promise<InputVideoTrack> {
  const { name } = reading;
  const track = await input.getPrimaryVideoTrack();
  if (!track) {
    if ((await input.getTracks()).length === 0) throw damagedFile(name, 'it has no tracks, or no index of them');
    throw new KilnError('unsupported-format', `${name} has no video track, only sound`);
  }
  reading.checkShape({ width: await track.getCodedWidth(), height: await track.getCodedHeight(), pixelAspect: 1 });
  if (await track.canDecode()) return track;
  const expected = 'expected h264, hevc, vp8, vp9 or av1, of which a browser may lack some';
  throw new KilnError(
    'unsupported-format',
    `${name} has the codec ${await codecOf(track)}, which cannot be decoded here: ${expected}`,
  );
}

async function codecOf(track: InputVideoTrack): Promise<string> {
  const codec = await track.getCodec();
  return codec === 'avc' ? 'h264' : (codec ?? show(await track.getInternalCodecId()));
}

async function* packetsOf(
  { EncodedPacketSink }: Mediabunny,
  track: InputTrack,
  file: ByteFile,
  metadataOnly: boolean,
): AsyncGenerator<EncodedPacket> {
  let bytes = 0;
  for await (const packet of new EncodedPacketSink(track).packets(undefined, undefined, { metadataOnly })) {
    bytes += Math.max(1, packet.byteLength);
    if (bytes > file.size) throw overfull(file);
    yield packet;
  }
}

function overfull({ name }: ByteFile): KilnError {
  return damagedFile(name, 'its index lists more than it can hold');
}

function endOfEdit(index: Uint8Array, track: InputTrack, reading: VideoReading): number {
  const ends = endsOfParts(index, track.id);
  if (ends.length > 1) reading.warn('has cuts in its edit list, which are not made: it plays on from the first part');
  return ends.length === 1 ? ends[0] : Infinity;
}

async function listTimes(
  packets: AsyncIterable<EncodedPacket>,
  end: number,
  reading: VideoReading,
): Promise<Pick<ListedTrack, 'times' | 'isTrimmed'>> {
  const times: number[] = [];
  let isTrimmed = false;
  let [lastDelay, latest] = [0, Number.NEGATIVE_INFINITY];
  let start: number | undefined;
  for await (const packet of packets) {
    throwIfAborted(reading.settings.signal);
    // Frames before the first key frame cannot be decoded, and those before 0 are only there for others to refer to.
    if (packet.type === 'key') start ??= Math.max(-SLACK, packet.timestamp);
    if (start === undefined || packet.timestamp < start) continue;
    if (packet.timestamp >= end - SLACK) {
      isTrimmed = true;
      continue;
    }
    times.push(packet.timestamp);
    if (packet.timestamp > latest) [latest, lastDelay] = [packet.timestamp, packet.duration];
  }
  if (times.length === 0) throw damagedFile(reading.name, 'it has no frames');
  times.sort((a, b) => a - b);
  times.push(latest + (lastDelay || latest - (times.at(-2) ?? latest) || USUAL_DELAY));
  return { times, isTrimmed };
}

async function storedVideo(listed: ListedTrack, input: Input, reading: VideoReading): Promise<StoredVideo> {
  const { track, times, isTrimmed } = listed;
  const timeline = listedTimeline(times.map((time) => Math.round(1e9 * (time - times[0])) / 1e6));
  const { frameCount, timeOf } = timeline;
  const shape = await shapeOf(listed, reading);
  const size = reading.checkShape(shape);
  reading.checkLength(shape, frameCount, timeOf(frameCount));
  // A browser's decoder makes up tags for a file that has none.
  const tags = await track.getColorSpace();
  const tracks = await input.getAudioTracks();
  const end = isTrimmed ? times[frameCount] : Infinity;
  const sound: Sound = { name: reading.name, tracks, zero: times[0], start: -Infinity, end };
  const clip: Clip = {
    timeline,
    sound: tracks.length > 0 ? sound : undefined,
    repeats: Number.POSITIVE_INFINITY,
    warnings: reading.warnings,
    size: () => size,
    async *frames(signal, range = { first: 0, end: frameCount }) {
      throwIfAborted(signal);
      for await (const { sample, index } of samplesOf(listed, range, reading)) {
        throwIfAborted(signal);
        yield { node: reading.asShown(await nodeOfSample(sample, tags, reading), shape), ...timingOf(timeline, index) };
      }
    },
  };
  return { clip, shape, codec: await codecOf(track), isHdr: await track.hasHighDynamicRange() };
}

/** The size is that of the first picture, since a container's own figure may be wrong. */
async function shapeOf(listed: ListedTrack, reading: VideoReading): Promise<StoredShape> {
  const { track, times } = listed;
  const { num, den } = await track.getPixelAspectRatio();
  const facts = { pixelAspect: num / den || 1, rotation: await track.getRotation(), isMirrored: await track.getFlip() };
  for await (const { sample } of samplesOf(listed, { first: 0, end: times.length - 1 }, reading)) {
    return { width: sample.codedWidth, height: sample.codedHeight, ...facts };
  }
  throw damagedFile(reading.name, 'none of its frames can be decoded');
}

/** Each sample is closed when the next is asked for, or the loop is left. */
async function* samplesOf(
  { mediabunny, track, times }: ListedTrack,
  { first, end }: FrameRange,
  reading: VideoReading,
): AsyncGenerator<{ sample: VideoSample; index: number }> {
  let [index, missing] = [first, 0];
  try {
    for await (const sample of new mediabunny.VideoSampleSink(track).samples(times[first])) {
      try {
        if (sample.timestamp < times[first] - SLACK) continue;
        for (; index < end && times[index] < sample.timestamp - SLACK; index++) missing++;
        if (index < end) yield { sample, index: index++ };
        if (index >= end) break;
      } finally {
        sample.close();
      }
    }
  } catch (error) {
    if (error instanceof KilnError) throw error;
    return reading.reportDamage(`decoding failed near frame ${index} (${reasonOf(error)})`);
  }
  if (missing + end - index === 0) return;
  if (reading.settings.strict) throw damagedFile(reading.name, 'some of its frames give no picture');
  reading.warn('has frames that give no picture, which are left out');
}
