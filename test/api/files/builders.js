// Makes files byte by byte from the formats' specifications, with no code in common with src/.
import { deflateSync } from 'node:zlib';

const integers =
  (size, write) =>
  (...values) =>
    Buffer.concat(
      values.map((value) => {
        const bytes = Buffer.alloc(size);
        bytes[write](value < 0 ? value + 256 ** size : value, 0, size);
        return bytes;
      }),
    );
export const [be16, be32] = [2, 4].map((size) => integers(size, 'writeUIntBE'));
export const [le16, le32] = [2, 4].map((size) => integers(size, 'writeUIntLE'));

/** Joins bytes, lists of bytes and Latin-1 text. */
export function bytes(...parts) {
  return Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Buffer.from(part))),
  );
}

/** Values of `bits` each, high bits first, padded to a multiple of `align` bytes. */
export function packBits(values, bits, align = 1) {
  const digits = values.map((value) => value.toString(2).padStart(bits, '0')).join('');
  const padded = digits.padEnd(8 * align * Math.ceil(digits.length / 8 / align), '0');
  return bytes(padded.match(/.{8}/g).map((byte) => Number.parseInt(byte, 2)));
}

function crc32(data) {
  const step = (crc) => (crc % 2 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1) >>> 0;
  return ~data.reduce((crc, byte) => [...Array(8)].reduce(step, (crc ^ byte) >>> 0), 0xffffffff) >>> 0;
}

export const chunk = (type, data) => bytes(be32(data.length), type, data, be32(crc32(bytes(type, data))));

/** Each pass's first column, first row, and steps across and down. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** `rows` holds pixels, which are lists of values. `size` overrides what the header says. */
export function png(rows, { colorType, depth, interlaced = false, chunks = {}, size = [rows[0].length, rows.length] }) {
  const lines = (interlaced ? ADAM7 : [[0, 0, 1, 1]])
    .flatMap(([left, top, across, down]) =>
      rows.filter((_, y) => y % down === top).map((row) => row.filter((_, x) => x % across === left)),
    )
    .filter((line) => line.length > 0);
  return bytes(
    '\x89PNG\r\n\x1a\n',
    chunk('IHDR', bytes(be32(...size), [depth, colorType, 0, 0, +interlaced])),
    ...Object.entries(chunks).map(([type, data]) => chunk(type, bytes(data))),
    chunk('IDAT', deflateSync(bytes(...lines.flatMap((line) => [[0], packBits(line.flat(), depth)])))),
    chunk('IEND', bytes()),
  );
}

/** `extra` follows the 40 bytes that all later headers begin with: masks, then a palette. */
export function bmp({ width, height, bits, compression = 0, infoBytes = 40, extra = [], pixels }) {
  const info =
    infoBytes === 12
      ? bytes(le32(12), le16(width, height, 1, bits))
      : bytes(le32(infoBytes, width, height), le16(1, bits), le32(compression, 0, 0, 0, 0, 0));
  const header = bytes(info, extra);
  const pixelsAt = 14 + Math.max(header.length, infoBytes);
  const padding = Buffer.alloc(pixelsAt - 14 - header.length);
  return bytes('BM', le32(pixelsAt + pixels.length, 0, pixelsAt), header, padding, pixels);
}

/** A little-endian directory at `at`, and what it points to. A value is a number, text, bytes, `{ shorts }`, `{ fraction }` or `{ tags }`. */
function directory(tags, at, next = 0) {
  const entries = Object.entries(tags);
  let extra = bytes();
  const table = entries.map(([tag, value]) => {
    const offset = at + 6 + 12 * entries.length + extra.length;
    let [type, count, data] = [7, value.length, value];
    if (typeof value === 'number') [type, count, data] = value > 65535 ? [4, 1, le32(value)] : [3, 1, le16(value)];
    else if (typeof value === 'string') [type, count, data] = [2, value.length + 1, bytes(value, [0])];
    else if (value.shorts) [type, count, data] = [3, value.shorts.length, le16(...value.shorts)];
    else if (value.fraction) [type, count, data] = [5, 1, le32(...value.fraction)];
    else if (value.tags) [type, count, data] = [4, 1, directory(value.tags, offset)];
    if (data.length > 4) extra = bytes(extra, data, data.length % 2 ? [0] : []);
    return bytes(le16(+tag, type), le32(count), data.length > 4 ? le32(offset) : bytes(data, le32(0)).subarray(0, 4));
  });
  return bytes(le16(entries.length), ...table, le32(next), extra);
}

export function exif(tags) {
  return bytes('II*\0', le32(8), directory(tags, 8));
}

/** One uncompressed strip of a typed array's values. `tags` adds to those that describe it, or replaces them. */
export function tiff(width, height, values, options) {
  return tiffOfPages([{ width, height, values, ...options }]);
}

export function tiffOfPages(pages) {
  const strips = pages.map(({ values }) => bytes(Buffer.from(values.buffer), values.byteLength % 2 ? [0] : []));
  let [stripAt, at] = [8, 8 + bytes(...strips).length];
  const head = bytes('II*\0', le32(at));
  const directories = pages.map(({ width, height, values, photometric, sampleFormat = 1, tags: more }, i) => {
    const layout = {
      256: width,
      257: height,
      258: 8 * values.BYTES_PER_ELEMENT,
      259: 1,
      262: photometric,
      273: stripAt,
    };
    const channels = Math.ceil(values.length / (width * height));
    const tags = { ...layout, 277: channels, 278: height, 279: values.byteLength, 339: sampleFormat, ...more };
    const [start, end] = [at, at + directory(tags, at).length];
    [stripAt, at] = [stripAt + strips[i].length, end];
    return directory(tags, start, i === pages.length - 1 ? 0 : end);
  });
  return bytes(head, ...strips, ...directories);
}

/** The JPEG with these segments after its start. Each is a marker and the parts of a body. */
export function withSegments(jpeg, ...segments) {
  const added = segments.map(([marker, ...body]) => bytes([0xff, marker], be16(2 + bytes(...body).length), ...body));
  return bytes(jpeg.subarray(0, 2), ...added, jpeg.subarray(2));
}

/** EXIF that holds an orientation and a thumbnail. */
export function exifWithThumbnail(orientation, thumbnail) {
  const entry = (tag, value) => bytes(le16(tag, 4), le32(1, value));
  const second = bytes(le16(2), entry(0x201, 56), entry(0x202, thumbnail.length), le32(0));
  return bytes('II*\0', le32(8), directory({ 274: orientation }, 8, 26), second, thumbnail);
}

const xyz = (...values) => bytes('XYZ \0\0\0\0', be32(...values.map((value) => Math.round(value * 65536))));
const D50 = xyz(0.9642, 1, 0.8249);

/** Red, green and blue as XYZ under D50, as these spaces' own profiles have them. */
export const COLORANTS = {
  srgb: [0.43607, 0.22249, 0.01392, 0.38515, 0.71687, 0.09708, 0.14307, 0.06061, 0.7141],
  adobe: [0.60974, 0.31111, 0.01947, 0.20528, 0.62567, 0.06087, 0.14919, 0.06322, 0.74457],
};

/** `curve` has the 16-bit entries of a `curv` tag: none for linear light, one for a gamma in 256ths, or a table. */
export function profile(space, { colorants = COLORANTS.srgb, curve = [], replaced } = {}) {
  const transfer = bytes('curv', be32(0, curve.length), be16(...curve), curve.length % 2 ? [0, 0] : []);
  const [rXYZ, gXYZ, bXYZ] = [0, 3, 6].map((at) => xyz(...colorants.slice(at, at + 3)));
  const curves =
    space === 'GRAY' ? { kTRC: transfer } : { rXYZ, gXYZ, bXYZ, rTRC: transfer, gTRC: transfer, bTRC: transfer };
  const tags = Object.entries(replaced ?? { wtpt: D50, ...curves });
  let end = 132 + 12 * tags.length;
  const table = tags.map(([name, data]) => {
    end += data.length;
    return bytes(name, be32(end - data.length, data.length));
  });
  const header = bytes(be32(end, 0, 0x02100000), 'mntr', space.padEnd(4), 'XYZ ', Buffer.alloc(12), 'acsp');
  const rest = bytes(Buffer.alloc(28), D50.subarray(8), Buffer.alloc(48), be32(tags.length));
  return bytes(header, rest, ...table, ...tags.map(([, data]) => data));
}

export function profileChunk(...description) {
  return { iCCP: bytes('a\0\0', deflateSync(profile(...description))) };
}
