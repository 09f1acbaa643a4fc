// The one table of what TypeScript, WGSL and AssemblyScript must agree on. TypeScript imports this file. The build
// writes the same names for the other two: `#import NAME from abi` in a shader, and generated/abi.as.ts for the CPU.
// A number becomes a constant, a list numbered constants (see `ENUMERATIONS`), and an object a struct. It imports nothing.

export const SAMPLE_FORMATS = ['u8', 'u16', 'f32', 'u32'] as const;
export const BORDERS = ['clamp', 'mirror', 'wrap', 'transparent'] as const;
export const ELEMENT_TYPES = ['u32', 'i32', 'f32'] as const;
/** What is worked out over an array's elements. `count` counts those that are not 0. */
export const MEASURES = ['sum', 'min', 'max', 'count'] as const;
/** What an array holds of each pixel. */
export const PIXEL_PARTS = ['red', 'green', 'blue', 'alpha', 'luma', 'rgba', 'packed', 'gray'] as const;
/** Transfer functions, from stored values to light. */
export const CURVES = ['srgb', 'power', 'pq', 'hlg'] as const;
/** Those of W3C Compositing and Blending. */
// biome-ignore format: a line for each family
export const BLEND_MODES = [
  'normal', 'multiply', 'screen', 'overlay', 'darken', 'lighten',
  'color-dodge', 'color-burn', 'hard-light', 'soft-light', 'difference', 'exclusion',
  'hue', 'saturation', 'color', 'luminosity',
] as const;
/** Arithmetic between two images. */
export const COMBINE_MODES = ['add', 'subtract', 'multiply', 'divide', 'difference', 'min', 'max'] as const;
/** What a shape leaves in a cell: a colour all over, the edges of an area, or the segments of a band. */
export const MARK_KINDS = ['solid', 'area', 'band', 'box'] as const;

/** For each list: its type's name in AssemblyScript, and what goes before its constants, as in `BLEND_HARD_LIGHT`. */
export const ENUMERATIONS = {
  SAMPLE_FORMATS: ['Format', ''],
  BORDERS: ['Border', ''],
  ELEMENT_TYPES: ['ElementType', 'ELEMENT_'],
  MEASURES: ['Measure', 'MEASURE_'],
  PIXEL_PARTS: ['PixelPart', 'PART_'],
  CURVES: ['Curve', 'CURVE_'],
  BLEND_MODES: ['BlendMode', 'BLEND_'],
  COMBINE_MODES: ['CombineMode', 'COMBINE_'],
  MARK_KINDS: ['MarkKind', 'MARK_'],
};

/** Where a task's memory starts. Below it lie the WebAssembly module's own constants. */
export const HEAP_START = 262_144;

/** The most pixels in a span: few enough that its floats stay in the first-level cache. */
export const SPAN_PIXELS = 1024;
export const SPAN_BYTES = 16_384;

/** From row to row of the 16-bit lanes in which the CPU filters bytes. */
export const LANES_PITCH = 1984;
/** A CPU Gaussian's whole weights sum to 2 to this power. */
export const GAUSSIAN_WEIGHT_BITS = 15;
/** On the CPU, a colour matrix weighs bytes in steps this fine, which moves a result by less than a tenth of a level. */
export const MATRIX_WEIGHT_BITS = 13;
/** And bytes become planes of luma and chroma in steps this fine. */
export const PLANE_WEIGHT_BITS = 14;
/** Each wire of the CPU's median network holds this many bytes of a row. */
export const WIRE_BYTES = 64;

/** Fills the equalisation map of a channel that has nothing to spread out, and is to be left as it is. */
export const UNMAPPED = -1;
/** A frame starts a new scene where its pixels' levels, of 255, have moved by more than this on average. */
export const CUT_LEVELS = 24;
export const CLAHE_BINS = 256;

/** A subject is looked for in a copy of at most so many pixels a side, and a window crosses it in so many steps. */
export const SUBJECT_LINES = 96;
export const SUBJECT_STEPS = 64;

/** The quantiser counts opaque colours in cells of 6 bits a channel, and after those, translucent ones in 4, 4, 4 and 5. */
export const OPAQUE_CELLS = 262_144;
export const TRANSLUCENT_CELLS = 131_072;
/** What it takes a full alpha for. It is so far from any other that solid pixels get solid colours. */
export const OPAQUE_ALPHA = 383;
/** Its dithering goes from 0 to this. */
export const FULL_DITHER = 16;

/** Shapes are sorted into square cells with this side. The cells' lists lie in an image of this width. */
export const SHAPE_CELL = 16;
export const CELL_LISTS_WIDTH = 256;
/** Of a gradient. */
export const MOST_STOPS = 32;

/** A JPEG code is looked up by its first this many bits or, if the others of its 16 are all ones, by its last. */
export const HUFFMAN_LOOKUP_BITS = 10;

/** The GPU sorts by digits of this many bits. */
export const DIGIT_BITS = 8;
export const RADIX = 256;
/** The CPU sorts in three passes of 11 bits, so that their counters stay in the first-level cache. */
export const CPU_DIGIT_BITS = 11;
export const CPU_SORT_PASSES = 3;

/** The bits of a byte that mark a possible edge for Canny's hysteresis, and one that is sure. */
export const EDGE_BIT = 7;
export const STRONG_EDGE_BIT = 6;
/** In units of 2^−15. A gradient this steep is halfway between level and diagonal. */
export const TAN_EIGHTH_PI = 13_573;
/** A gap to the background from this up means that the column has none. */
export const NO_BACKGROUND = 1_073_741_824;
/** The same among the GPU's gaps of 16 bits. */
export const NO_GAP = 65_535;
/** Where a region's sums lie among its u32: 64 bits each of x and y, then the area, and ~left, ~top, right and bottom. */
export const SUM_X = 0;
export const SUM_Y = 2;
export const SUM_AREA = 4;
export const SUM_NOT_LEFT = 5;
export const SUMS_PER_REGION = 9;

/** The deepest that a leaf of a mesh's tree may lie, which is all the stack that a ray needs. */
export const DEEPEST_LEAF = 32;
/** A link in that tree is `first << LINK_COUNT_BITS | count`: a leaf's triangles or, with a count of 0, a pair of nodes. */
export const LINK_COUNT_BITS = 3;

// Structs are laid out by WGSL's rules. In AssemblyScript a vector `size` is read whole, or as `sizeX` and `sizeY`.

/** A region of an image in a CPU thread's memory. */
export const ViewHeader = {
  data: 'usize',
  pitch: 'i32',
  x: 'i32',
  y: 'i32',
  width: 'i32',
  height: 'i32',
  format: 'i32',
  channels: 'i32',
  pixelBytes: 'i32',
  opaque: 'i32',
} as const;

export const Vignette = {
  color: 'vec3f',
  strength: 'f32',
  center: 'vec2f',
  scale: 'vec2f',
  radius: 'f32',
  steepness: 'f32',
} as const;

/** A colour's excess of a hue is its product with `along`, less the size of that with `across`. */
export const HueWedge = { along: 'vec3f', across: 'vec3f' } as const;

/** `gain` makes the key's own likeness 1. `spill` is what is taken off a colour for each unit of excess. */
export const Keying = { spill: 'vec3f', gain: 'f32', darkest: 'f32', tolerance: 'f32', steepness: 'f32' } as const;

/** The least and the greatest of each of a colour's components. */
export const ColorRange = { low: 'vec3f', high: 'vec3f' } as const;

/** A tensor holds (value − mean) / deviation. The vectors are in the tensor's own order. */
export const Normalization = { mean: 'vec4f', deviation: 'vec4f', isBgr: 'u32' } as const;

/** Three results, each from three weights and an offset. */
export const AffineRows = { first: 'vec4f', second: 'vec4f', third: 'vec4f' } as const;

/**
 * How a frame's chroma is sampled: once for 2^`shift` pixels, up to the `last` column and row of samples, which lie `step`
 * apart. Each is a level up to `top`, above `lowBits` unused bits.
 */
export const PlaneSampling = {
  shift: 'vec2i',
  last: 'vec2i',
  step: 'i32',
  isCentered: 'i32',
  lowBits: 'u32',
  top: 'u32',
} as const;

/** Where a colour lies in a table: at (colour − low) × scale, from 0 to `last`. */
export const TableGrid = { low: 'vec3f', last: 'u32', scale: 'vec3f' } as const;

/** An image that is cut into `across` by `down` tiles for CLAHE. */
export const ClaheGrid = { imageSize: 'vec2i', tileSize: 'vec2i', across: 'i32', down: 'i32' } as const;

/** A summary of some pixels. `squares` is the sum of their squared distances from the mean. */
export const Moments = { least: 'vec4f', most: 'vec4f', mean: 'vec4f', squares: 'vec4f', count: 'u32' } as const;

/** Template matching cuts an image into overlapping blocks, each of which gives the scores of `step` places. */
export const MatchGrid = { imageSize: 'vec2i', templateSize: 'vec2i', blockSize: 'vec2i', step: 'vec2i' } as const;

/** How a warp reads its source. The size is the whole picture's, of which a view may hold only a part. */
export const WarpSampling = { width: 'i32', height: 'i32', border: 'i32', taps: 'i32' } as const;

/** A homography, row by row, and how far from the picture a position is kept. */
// biome-ignore format: a line for each row
export const WarpMapping = {
  xPerColumn: 'f64', xPerRow: 'f64', x: 'f64',
  yPerColumn: 'f64', yPerRow: 'f64', y: 'f64',
  wPerColumn: 'f64', wPerRow: 'f64', w: 'f64',
  furthest: 'f64',
} as const;

/** A particle's weight at d pixels is 2^−(d × falloff)². */
export const Glow = {
  background: 'vec3f',
  halo: 'vec3f',
  core: 'vec3f',
  size: 'vec2f',
  falloff: 'vec2f',
  reach: 'vec2f',
  intensity: 'f32',
} as const;

/** The camera, the light and the sky of a ray cast. */
export const Shot = {
  origin: 'vec3f',
  right: 'vec3f',
  down: 'vec3f',
  forward: 'vec3f',
  light: 'vec3f',
  top: 'vec3f',
  bottom: 'vec3f',
  size: 'vec2f',
  pixelSize: 'vec2f',
  ambient: 'f32',
  margin: 'f32',
} as const;
