import { randomGif, seededIntegers } from './animations.js';
import { writeGif } from './gif.js';

/** The limits that a fuzzed file is played under. */
export const FUZZ_LIMITS = { maxPixels: 2 ** 16, maxTotalPixels: 2 ** 20 };

const TELLING_BYTES = [0, 1, 2, 11, 12, 0x21, 0x2c, 0x3b, 0x80, 0xf9, 0xff];

const MUTATIONS = [
  (bytes, at, below) => bytes.with(at, below(256)),
  (bytes, at, below) => bytes.with(at, bytes[at] ^ (1 << below(8))),
  (bytes, at, below) => bytes.with(at, TELLING_BYTES[below(TELLING_BYTES.length)]),
  (bytes, at) => bytes.slice(0, at + 1),
  (bytes, at, below) => bytes.toSpliced(at, below(Math.min(20, bytes.length - at))),
  (bytes, at, below) => bytes.toSpliced(at, 0, ...bytes.slice(below(bytes.length)).slice(0, 1 + below(200))),
];

/** A made file with a few mutations. Half of them fall just after the start of a block, where the fields are. */
export function mutate(original, seed) {
  const below = seededIntegers(seed);
  let bytes = Array.from(original);
  for (let left = 1 + below(4); left > 0; left--) {
    const anywhere = below(bytes.length);
    const nearBlock = Math.max(0, bytes.indexOf([0x2c, 0x21][below(2)], anywhere)) + below(13);
    const at = below(2) ? anywhere : Math.min(nearBlock, bytes.length - 1);
    bytes = MUTATIONS[below(MUTATIONS.length)](bytes, at, below);
  }
  return Uint8Array.from(bytes);
}

export function mutatedGif(seed) {
  return mutate(writeGif(randomGif(seed, { odd: true })), seed);
}

/** Plays a file to its end. Gives `played` or the code of the refusal, and throws on any other outcome. */
export async function playOrRefuse(kiln, bytes, strict = false) {
  try {
    const animation = await kiln.openAnimation(bytes, { strict, maxTotalPixels: FUZZ_LIMITS.maxTotalPixels });
    let count = 0;
    for await (const { image } of animation.frames()) {
      const { data } = await image.pixels();
      if (data.length === 4 * animation.width * animation.height) count++;
    }
    if (count !== animation.frameCount) throw new Error(`expected ${animation.frameCount} frames, got ${count}`);
    return 'played';
  } catch (error) {
    // A failed backend is a KilnError too, but it would mean that the reader let something through.
    if (['damaged-file', 'too-large', 'unsupported-format'].includes(error.code)) return error.code;
    throw error;
  }
}
