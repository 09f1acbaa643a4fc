// The peers, and the rows that each of them can run.
//
// An offer may list `settings`, of which the fastest counts. `levels` is how far its result may lie from Kiln's on
// average: in 255 or, for floats, as a part of their size. `differs` says where it computes something else. One that is
// `unlike` Kiln's in kind is held only to the same brightness, and is left out of any mean.

import { startCuda, startPython } from './driver.mjs';
import { startSharp } from './sharp-pixels.mjs';

const scaled = (task, scale) => (frame) => [task, Math.ceil(frame.width * scale), Math.ceil(frame.height * scale)];

/** How a row is put to a peer: the name of a task and its parameters, or a function from the frame to those. */
const TASKS = {
  saturate: ['saturate', 1.4],
  invert: ['invert'],
  grayscale: ['grayscale'],
  gamma: ['gamma', 2.2],
  'blur 3×3': ['blur3x3'],
  'gaussian σ 3': ['gaussianBlur', 3],
  'gaussian σ 20': ['gaussianBlur', 20],
  'box 15': ['boxBlur', 15],
  'box 200': ['boxBlur', 200],
  sharpen: ['sharpen'],
  'median 3×3': ['median', 1],
  'dilate 3×3': ['dilate', 1],
  'Lanczos to a quarter': scaled('shrink', 1 / 4),
  'bicubic to 1.3': scaled('enlarge', 1.3),
  flip: ['flip'],
  'rotate 90': ['rotate90'],
  histogram: ['histogram'],
  equalize: ['equalize'],
  clahe: ['clahe'],
  sum: ['sum'],
  'exclusive scan': ['scan'],
  'compact half': ['compact'],
  sort: ['sort'],
  'fft 2048²': ['fft'],
};

export function taskOf(rowName, frame) {
  return typeof TASKS[rowName] === 'function' ? TASKS[rowName](frame) : TASKS[rowName];
}

export function rowsOfferedBy(peers) {
  return Object.keys(TASKS).filter((name) => peers.some(({ offers }) => offers[name]));
}

const EXACT = { levels: 0 };
const ROUNDED = { levels: 1 };
/** Each pass may round down. */
const TWO_PASSES = { levels: 2, differs: 'keeps 8 bits between its two passes' };
const NPP_TWO_PASSES = { ...TWO_PASSES, settings: ['float', 'integer'] };

const offerAll = (names, offer) => Object.fromEntries(names.map((name) => [name, offer]));

export const GPU_PEERS = [
  {
    name: 'NPP',
    start: () => startCuda('npp.cu', ['nppc', 'nppif', 'nppig', 'nppicc', 'nppim', 'nppist']),
    offers: {
      saturate: ROUNDED,
      'blur 3×3': { levels: 4, differs: 'has weights of its own in its 3×3 Gaussian, near 1 2 1' },
      ...offerAll(['gaussian σ 3', 'gaussian σ 20', 'box 15', 'box 200'], NPP_TWO_PASSES),
      'median 3×3': { ...EXACT, differs: 'leaves the outermost pixels unwritten' },
      'dilate 3×3': EXACT,
      'Lanczos to a quarter': { unlike: true, differs: 'does not widen the filter, so it aliases' },
    },
  },
  {
    name: 'CUB',
    start: () => startCuda('cub.cu'),
    offers: offerAll(['histogram', 'sum', 'exclusive scan', 'compact half', 'sort'], EXACT),
  },
  {
    name: 'CuPy',
    start: () => startPython('cupy_peer.py'),
    compilesLate: true,
    offers: {
      ...offerAll(['gaussian σ 3', 'gaussian σ 20', 'box 15'], TWO_PASSES),
      ...offerAll(['median 3×3', 'dilate 3×3', 'sum', 'sort'], EXACT),
      'fft 2048²': { levels: 1e-6 },
    },
  },
  {
    name: 'torchvision',
    start: () => startPython('torchvision_peer.py'),
    offers: {
      saturate: ROUNDED,
      'gaussian σ 3': { ...ROUNDED, differs: 'mirrors at the edge' },
      equalize: { levels: 4, differs: "has Pillow's map, which leaves each level's own count out" },
      'Lanczos to a quarter': { levels: 3, differs: 'has no Lanczos filter, so it runs an antialiased bicubic one' },
    },
  },
];

const EITHER_LAYOUT = { settings: ['rgb', 'rgba'] };

export const CPU_PEERS = [
  {
    name: 'sharp',
    start: startSharp,
    offers: {
      ...offerAll(['invert', 'median 3×3', 'flip', 'rotate 90'], EXACT),
      ...offerAll(['saturate', 'gamma', 'blur 3×3'], ROUNDED),
      ...offerAll(['gaussian σ 3', 'gaussian σ 20'], TWO_PASSES),
      'Lanczos to a quarter': { levels: 5, differs: 'first halves the frame with a box filter' },
      'bicubic to 1.3': { unlike: true, differs: 'samples at other places' },
      grayscale: { unlike: true, differs: 'weighs the channels in linear light, and gives one channel' },
      sharpen: { unlike: true, differs: 'sharpens only the lightness, in Lab' },
    },
  },
  {
    name: 'OpenCV',
    start: () => startPython('opencv_peer.py'),
    offers: {
      ...offerAll(['invert', 'median 3×3', 'dilate 3×3', 'flip', 'rotate 90'], { ...EXACT, ...EITHER_LAYOUT }),
      ...offerAll(['saturate', 'gamma', 'blur 3×3', 'gaussian σ 3', 'gaussian σ 20', 'box 15', 'sharpen'], {
        ...ROUNDED,
        ...EITHER_LAYOUT,
      }),
      grayscale: { ...ROUNDED, ...EITHER_LAYOUT, differs: 'gives one channel' },
      equalize: { ...EXACT, settings: ['rgb'] },
      clahe: { levels: 2, settings: ['rgb'], differs: 'goes through 8-bit YCrCb' },
      'Lanczos to a quarter': { ...EITHER_LAYOUT, unlike: true, differs: 'averages areas, since its Lanczos aliases' },
      'bicubic to 1.3': { ...EITHER_LAYOUT, levels: 6, differs: 'has a = −¾ in its cubic' },
    },
  },
];
