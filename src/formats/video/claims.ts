// What a container claims of itself, found before a demuxer takes its word. A demuxer just stops where the data does, so
// a cut-off file would pass for whole, and it makes an object for each frame of a fragment, however many are claimed.
import { dataViewOf, latin1 } from '../signatures.js';
import { type ByteFile, readPart } from './byte-file.js';
import type { VideoFormat } from './video-formats.js';

export interface ContainerClaims {
  /** At most the file's own size where it makes no claim, as a recording that was written live does not. */
  readonly byteLength: number;
  /** The frames and pieces of sound in an MP4's fragments. */
  readonly packetCount: number;
  /** Where an MP4's `moov` box lies. */
  readonly index?: readonly [position: number, length: number];
}

export async function claimsOf(file: ByteFile, format: VideoFormat): Promise<ContainerClaims> {
  return format === 'mp4' || format === 'mov'
    ? claimsOfBoxes(file)
    : { byteLength: await endOfSegment(file), packetCount: 0 };
}

const LONG_BOX_HEADER = 16;
/** Some cameras put other data after the last of these. */
const MEDIA_BOXES = ['moov', 'moof', 'mdat'];
/** The boxes round a `trun`, which counts packets. */
const ENTERED_BOXES = ['moof', 'traf'];
const BOX_TYPE = /^[\w ]{4}$/;

async function claimsOfBoxes(file: ByteFile): Promise<ContainerClaims> {
  let [at, byteLength, packetCount] = [0, 0, 0];
  let index: ContainerClaims['index'];
  while (at + LONG_BOX_HEADER <= file.size) {
    const header = await readPart(file, at, LONG_BOX_HEADER);
    const [view, type] = [dataViewOf(header), latin1(header.subarray(4, 8))];
    const isLong = view.getUint32(0) === 1;
    const size = isLong ? Number(view.getBigUint64(8)) : view.getUint32(0);
    if (size < 8 || !BOX_TYPE.test(type)) break;
    if (MEDIA_BOXES.includes(type)) byteLength = at + size;
    if (type === 'moov') index ??= [at, size];
    if (type === 'trun') packetCount += view.getUint32(12);
    at += ENTERED_BOXES.includes(type) ? (isLong ? LONG_BOX_HEADER : 8) : size;
  }
  return { byteLength, packetCount, index };
}

const ID_BYTES = 4;
/** More than any Matroska header takes. */
const HEAD_BYTES = 256;

/** Matroska is a header and a segment, each an ID and a length before its content. */
async function endOfSegment(file: ByteFile): Promise<number> {
  const head = await readPart(file, 0, HEAD_BYTES);
  const endOfElement = (start: number): number | undefined => {
    const at = start + ID_BYTES;
    // The first byte's leading zeros count the bytes that follow it. A length of all ones is unknown.
    const count = Math.clz32(head[at]) - 23;
    if (count > 8 || at + count > head.length) return undefined;
    const digits = [head[at] & (0xff >> count), ...head.subarray(at + 1, at + count)];
    const isUnknown = digits.every((digit, i) => digit === (i === 0 ? 0xff >> count : 0xff));
    return isUnknown ? undefined : at + count + digits.reduce((length, digit) => 256 * length + digit);
  };
  return endOfElement(endOfElement(0) ?? head.length) ?? 0;
}
