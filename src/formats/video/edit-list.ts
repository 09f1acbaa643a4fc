// An MP4's or MOV's edit list says which parts of a track are shown. QuickTime and phones trim by it, and leave the rest
// in the file. Mediabunny follows only where the first part starts.
import { boxesIn, contentOf, FULL_BOX } from '../avif/boxes.js';
import { bigEndianAt } from '../bytes.js';

const RATE_BYTES = 4;

/** When each part of a track ends, in seconds. `index` is the `moov` box. A track with no edit list has no parts. */
export function endsOfParts(index: Uint8Array, trackId: number): number[] {
  const movie = boxesIn(contentOf(boxesIn(index), 'moov'));
  const track = movie
    .flatMap(({ type, content }) => (type === 'trak' ? [boxesIn(content)] : []))
    .find((boxes) => fieldAfterDates(contentOf(boxes, 'tkhd')) === trackId);
  const [list, ticksPerSecond] = [contentOf(track ?? [], 'edts', 'elst'), fieldAfterDates(contentOf(movie, 'mvhd'))];
  return list && ticksPerSecond ? endsInTicks(list).map((ticks) => ticks / ticksPerSecond) : [];
}

/** A box's version says how long its times are. */
function timeBytesOf([version]: Uint8Array): number {
  return version === 1 ? 8 : 4;
}

/** A movie's header has its time scale there, and a track's has its ID. */
function fieldAfterDates(header: Uint8Array | undefined): number | undefined {
  return header && bigEndianAt(header, FULL_BOX + 2 * timeBytesOf(header), 4);
}

/** After their count, each edit is a duration, a start in the track, and a rate. A start of −1 makes it a pause. */
function endsInTicks(list: Uint8Array): number[] {
  const timeBytes = timeBytesOf(list);
  const ends: number[] = [];
  for (let [at, end] = [FULL_BOX + 4, 0]; at < list.length; at += 2 * timeBytes + RATE_BYTES) {
    const duration = bigEndianAt(list, at, timeBytes);
    end += duration;
    if (duration > 0 && list[at + timeBytes] !== 0xff) ends.push(end);
  }
  return ends;
}
