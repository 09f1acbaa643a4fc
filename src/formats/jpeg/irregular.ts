// libjpeg gives the same kind of warning for a harmless oddity as for missing pixels, and reports only the first. So
// files are decoded with every warning as an error, and these make of an odd file one that can be judged.
import { type FilePart, hasText, joinParts } from '../bytes.js';
import { headerSegmentsOf, isFrame, type JpegSegment, MARKER, segmentsOf } from './markers.js';

/** A sequential scan's header ends in these, which say "all coefficients, in full". */
const WHOLE_SCAN = [0, 63, 0];
const PROGRESSIVE = 2;

/** Drops junk between the header's segments, and gives odd values those that decoders assume. Most files need nothing. */
export function withRegularHeader(file: Uint8Array): Uint8Array {
  const segments = headerSegmentsOf(file);
  const frame = segments.find(isFrame);
  const last = segments[segments.length - 1];
  if (!frame || last.marker !== MARKER.scan || last.end > file.length) return file;
  const fixes = segments.map((segment) => fixOf(segment, frame));
  if (segments.every(({ start }, i) => !fixes[i] && start === (segments[i - 1]?.end ?? 2))) return file;
  const header = segments.map(({ start, end }, i) => {
    const copy = new Uint8Array(file.subarray(start, end));
    if (fixes[i]) copy.set(fixes[i][1], 4 + fixes[i][0]);
    return copy;
  });
  return joinParts([[0xff, MARKER.start], ...header, file.subarray(last.end)]);
}

function fixOf({ marker, body }: JpegSegment, frame: JpegSegment): [at: number, values: number[]] | undefined {
  if (marker === MARKER.jfif && hasText(body, 0, 'JFIF\0') && body.length > 5 && body[5] !== 1) return [5, [1]];
  if (marker === MARKER.adobe && hasText(body, 0, 'Adobe') && body[11] > 0) {
    const transform = frame.body[5] === 4 ? 2 : 1;
    return body[11] === transform ? undefined : [11, [transform]];
  }
  const at = body.length - WHOLE_SCAN.length;
  const isSequentialScan = marker === MARKER.scan && frame.marker % 4 < PROGRESSIVE && at > 0;
  return isSequentialScan && WHOLE_SCAN.some((value, i) => body[at + i] !== value) ? [at, WHOLE_SCAN] : undefined;
}

export function hasEndMarker(file: Uint8Array): boolean {
  for (const { marker } of segmentsOf(file)) if (marker === MARKER.end) return true;
  return false;
}

/** Nothing for a progressive file, which would seem whole if it stopped after any of its scans. */
export function withEndMarker(file: Uint8Array): Uint8Array | undefined {
  const frame = headerSegmentsOf(file).find(isFrame);
  return frame && frame.marker % 4 !== PROGRESSIVE ? joinParts([file, [0xff, MARKER.end]]) : undefined;
}

const JUNK = Uint8Array.from({ length: 32 }, (_, i) => (i * 149 + 91) % 255);

/**
 * The file with junk after each stretch of compressed data, and with one more restart interval of it after each scan. A
 * decoder that has all that it needs skips the junk. So if this gives other pixels than the file does, some are missing.
 */
export function withJunkAfterData(file: Uint8Array): Uint8Array {
  const parts: FilePart[] = [];
  let [from, restarts, isInScan] = [0, 0, false];
  for (const { marker, start } of segmentsOf(file)) {
    const isRestart = marker >> 3 === MARKER.restart >> 3;
    if (isInScan) {
      let end = start;
      // Any number of these may pad a marker.
      while (file[end - 1] === 0xff) end--;
      parts.push(file.subarray(from, end), JUNK);
      from = start;
      // Out of turn, a restart marker means that whole intervals are gone.
      if (isRestart && marker !== MARKER.restart + (restarts++ % 8)) return joinParts([...parts, [0xff, MARKER.end]]);
      if (!isRestart) parts.push([0xff, MARKER.restart + (restarts % 8)], JUNK);
    }
    if (!isRestart) [restarts, isInScan] = [0, marker === MARKER.scan];
  }
  return joinParts([...parts, file.subarray(from)]);
}
