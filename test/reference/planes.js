// Planes of luma and chroma by the equations of ITU-T H.273. A frame is { width, height, format, colorSpace, levels },
// where `levels` has an array for each of Y, Cb and Cr, whatever the format's order in memory is.
import { generate, pixelAt } from './image.js';

export const PLANE_FORMATS = ['I420', 'I422', 'I444']
  .flatMap((name) => [name, `${name}P10`, `${name}P12`])
  .concat('NV12', 'P010');

const WEIGHTS = {
  bt709: [0.2126, 0.0722],
  smpte170m: [0.299, 0.114],
  bt470bg: [0.299, 0.114],
  'bt2020-ncl': [0.2627, 0.0593],
};

/** What a frame's size and the name of its format say. */
export function shapeOf({ width, height, format }) {
  const [across, down] = format.startsWith('I444') ? [1, 1] : format.startsWith('I422') ? [2, 1] : [2, 2];
  const bits = format.endsWith('P12') ? 12 : format.endsWith('10') ? 10 : 8;
  return { across, down, bits, columns: Math.ceil(width / across), rows: Math.ceil(height / down) };
}

/** The level of black and the span of luma, and the span of chroma round its middle. */
function rangeOf({ bits }, fullRange) {
  const [unit, top] = [2 ** (bits - 8), 2 ** bits - 1];
  const limited = { black: 16 * unit, luma: 219 * unit, chroma: 224 * unit };
  return { middle: 128 * unit, top, ...(fullRange ? { black: 0, luma: top, chroma: top } : limited) };
}

const within = (value, top) => Math.min(top, Math.max(0, value));

export function imageOfFrame(frame) {
  const { width, height, levels, colorSpace, chromaSiting } = frame;
  const shape = shapeOf(frame);
  const { across, down, columns, rows } = shape;
  const range = rangeOf(shape, colorSpace.fullRange);
  function interpolate(plane, x, y) {
    const u = within((x - (chromaSiting === 'center' ? (across - 1) / 2 : 0)) / across, columns - 1);
    const v = within((y - (down - 1) / 2) / down, rows - 1);
    const along = (row) =>
      plane[row * columns + Math.floor(u)] * (1 - (u % 1)) + plane[row * columns + Math.ceil(u)] * (u % 1);
    return along(Math.floor(v)) * (1 - (v % 1)) + along(Math.ceil(v)) * (v % 1);
  }
  return generate({ width, height, format: shape.bits > 8 ? 'u16' : 'u8' }, (x, y) => {
    const three = [levels[0][y * width + x], interpolate(levels[1], x, y), interpolate(levels[2], x, y)];
    const asLuma = three.map((it) => (it - range.black) / range.luma);
    if (colorSpace.matrix === 'rgb') return [asLuma[2], asLuma[0], asLuma[1], 1];
    const [kr, kb] = WEIGHTS[colorSpace.matrix];
    const [, pb, pr] = three.map((it) => (it - range.middle) / range.chroma);
    const [red, blue] = [asLuma[0] + 2 * (1 - kr) * pr, asLuma[0] + 2 * (1 - kb) * pb];
    return [red, (asLuma[0] - kr * red - kb * blue) / (1 - kr - kb), blue, 1];
  });
}

/** The levels of an image's planes, not rounded. */
export function levelsOfImage(image, { format, colorSpace, chromaSiting }) {
  const shape = shapeOf({ ...image, format });
  const { across, down, columns, rows } = shape;
  const range = rangeOf(shape, colorSpace.fullRange);
  function levelsAt(x, y) {
    const [red, green, blue] = pixelAt(image, x, y).map((it) => within(it, 1));
    const asLuma = (value) => range.black + range.luma * value;
    if (colorSpace.matrix === 'rgb') return [green, blue, red].map(asLuma);
    const [kr, kb] = WEIGHTS[colorSpace.matrix];
    const luma = kr * red + (1 - kr - kb) * green + kb * blue;
    const chroma = [(blue - luma) / (2 - 2 * kb), (red - luma) / (2 - 2 * kr)];
    return [asLuma(luma), ...chroma.map((it) => range.middle + range.chroma * it)];
  }
  const taps = across === 1 ? [0, 1, 0] : chromaSiting === 'center' ? [0, 0.5, 0.5] : [0.25, 0.5, 0.25];
  const chroma = (plane) =>
    Float64Array.from({ length: columns * rows }, (_, i) => {
      const [x, y] = [(i % columns) * across, Math.floor(i / columns) * down];
      const along = (row) => taps.reduce((sum, weight, tap) => sum + weight * levelsAt(x + tap - 1, row)[plane], 0);
      return within((along(y) + along(y + down - 1)) / 2, range.top);
    });
  const length = image.width * image.height;
  const luma = Float64Array.from({ length }, (_, i) => levelsAt(i % image.width, Math.floor(i / image.width))[0]);
  return [luma, chroma(1), chroma(2)];
}

/** Calls `visit` with each sample's plane, its index there, and its place in bytes. */
function eachSample(frame, layout, visit) {
  const { columns, rows, bits } = shapeOf(frame);
  const isInterleaved = layout.length === 2;
  for (const plane of [0, 1, 2]) {
    const [width, height] = plane === 0 ? [frame.width, frame.height] : [columns, rows];
    const { offset, stride } = layout[Math.min(plane, layout.length - 1)];
    for (let i = 0; i < width * height; i++) {
      const column = isInterleaved && plane > 0 ? 2 * (i % width) + plane - 1 : i % width;
      visit(plane, i, offset + Math.floor(i / width) * stride + column * (bits > 8 ? 2 : 1));
    }
  }
}

/** A frame as `fromPlanes` takes it, with `padding` bytes of junk before each plane and between its rows. */
export function packFrame({ levels, ...frame }, padding = 0) {
  const { columns, rows, bits } = shapeOf(frame);
  const chroma = /^I/.test(frame.format) ? [columns, columns] : [2 * columns];
  let end = 0;
  const layout = [frame.width, ...chroma].map((width, plane) => {
    const place = { offset: end + padding, stride: width * (bits > 8 ? 2 : 1) + padding };
    end = place.offset + place.stride * (plane === 0 ? frame.height : rows) - padding;
    return place;
  });
  const data = Buffer.alloc(end, 0xa5);
  eachSample(frame, layout, (plane, i, at) =>
    data.writeUIntLE(levels[plane][i] * (frame.format === 'P010' ? 64 : 1), at, bits > 8 ? 2 : 1),
  );
  return { ...frame, data, layout };
}

export function unpackLevels(planes) {
  const data = Buffer.from(planes.data.buffer, planes.data.byteOffset, planes.data.length);
  const [levels, size] = [[[], [], []], shapeOf(planes).bits > 8 ? 2 : 1];
  eachSample(planes, planes.layout, (plane, i, at) => {
    levels[plane][i] = data.readUIntLE(at, size) / (planes.format === 'P010' ? 64 : 1);
  });
  return levels;
}
