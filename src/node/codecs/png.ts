// Writes PNG, in the smaller of a plain layout and a packed one.
import { crc32 } from 'node:zlib';
import { allocatePixels } from '../../core/channels.js';
import { formatOf, type Picture, pixelArray } from '../../core/pixels.js';
import { bigEndian, type FilePart, joinParts, lengthOf } from '../../formats/bytes.js';
import { COLOR_TYPE, headChunk, PNG_SIGNATURE, type PngChunk, tagChunks } from '../../formats/png/header.js';
import { packedLayoutOf, packRows } from '../../formats/png/packed.js';
import type { PngSettings } from '../../runtime/codecs.js';
import { adlerOf, deflateStrips, estimateDeflated, type Strip, storedChannels } from './png-strips.js';

/** By the number of channels. */
const COLOR_TYPES = [0, COLOR_TYPE.gray, COLOR_TYPE.grayAlpha, COLOR_TYPE.rgb, COLOR_TYPE.rgba];
/** For each pass of an interlaced file: its first column and row, and its steps across and down. */
// biome-ignore format: a table
const ADAM7 = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];
/** Deflate, with a window of 32 KiB. */
const ZLIB_HEADER = Uint8Array.of(0x78, 0x9c);
/** A last block with nothing in it. */
const DEFLATE_END = [0x03, 0x00];
/** One way to store the picture. */
interface PngLayout {
  readonly bits: number;
  readonly colorType: number;
  readonly chunks: readonly PngChunk[];
  /** The whole picture, or each pass of an interlaced one. Packed pixels are given as a grey picture of their bytes. */
  readonly passes: readonly Picture[];
}

export async function encodePng(picture: Picture, settings: PngSettings): Promise<Uint8Array<ArrayBuffer>> {
  const { progressive, effort, tags } = settings;
  const { bits, colorType, chunks, passes } = await smallestLayout(picture, settings);
  const strips: (Strip & { chunk: FilePart[] })[] = [];
  for (const pass of passes)
    strips.push(
      ...(await deflateStrips(pass, effort, (strip) => ({ ...strip, chunk: pngChunk('IDAT', strip.deflated) }))),
    );
  const head = [
    headChunk(picture.width, picture.height, bits, colorType, progressive),
    ...(await tagChunks(tags)),
    ...chunks,
  ];
  const ending = Uint8Array.of(...DEFLATE_END, ...adlerOf(strips));
  const isShort = strips.length === passes.length;
  const stream = isShort
    ? pngChunk('IDAT', ZLIB_HEADER, ...strips.map(({ deflated }) => deflated), ending)
    : [...pngChunk('IDAT', ZLIB_HEADER), ...strips.flatMap(({ chunk }) => chunk), ...pngChunk('IDAT', ending)];
  return joinParts([PNG_SIGNATURE, ...head.flatMap((chunk) => pngChunk(...chunk)), ...stream, ...pngChunk('IEND')]);
}

async function smallestLayout(
  picture: Picture,
  { indexed, isExact, progressive, tags }: PngSettings,
): Promise<PngLayout> {
  const passesOf = (whole: Picture): Picture[] => (progressive ? interlace(whole) : [whole]);
  const plain = (): PngLayout => ({
    bits: 8 * picture.data.BYTES_PER_ELEMENT,
    colorType: COLOR_TYPES[storedChannels(picture)],
    chunks: [],
    passes: passesOf(picture),
  });
  if (!indexed) return plain();
  const layout = packedLayoutOf(indexed, !tags.profile);
  const passes = passesOf(grayOf(indexed.indices, indexed.height)).map((pass) =>
    grayOf(packRows(pass.data, pass, layout), pass.height),
  );
  if (!isExact) return { ...layout, passes };
  const layouts = [plain(), { ...layout, passes }];
  const [whole, packed] = await Promise.all(layouts.map(estimateBytes));
  return layouts[packed < whole ? 1 : 0];
}

function grayOf(bytes: Uint8Array, height: number): Picture {
  return { width: bytes.length / height, height, channels: 1, opaque: true, gray: true, data: pixelArray('u8', bytes) };
}

function interlace(picture: Picture): Picture[] {
  const { data, channels } = picture;
  return ADAM7.flatMap(([left, top, across, down]) => {
    const [width, height] = [Math.ceil((picture.width - left) / across), Math.ceil((picture.height - top) / down)];
    if (width < 1 || height < 1) return [];
    const pass = allocatePixels(formatOf(data), width * height, channels);
    for (let y = top, to = 0; y < picture.height; y += down) {
      for (
        let from = channels * (y * picture.width + left), end = to + channels * width;
        to < end;
        from += channels * across
      ) {
        for (let channel = 0; channel < channels; channel++) pass[to++] = data[from + channel];
      }
    }
    return [{ ...picture, width, height, data: pass }];
  });
}

async function estimateBytes({ chunks, passes }: PngLayout): Promise<number> {
  let bytes = chunks.reduce((total, [, content]) => total + 12 + content.length, 0);
  for (const pass of passes) bytes += await estimateDeflated(pass);
  return bytes;
}

/** A chunk in parts, among which its content is not copied. */
function pngChunk(type: string, ...content: Uint8Array[]): FilePart[] {
  const checksum = content.reduce((crc, part) => crc32(part, crc), crc32(type));
  return [bigEndian(lengthOf(content), 4), type, ...content, bigEndian(checksum, 4)];
}
