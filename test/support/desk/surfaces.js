// What desks and pages look like. Each maker takes a source of random numbers, and gives a function from a place to a
// colour. On a desk, 1 is the longer side of a page; on a page, both coordinates go from 0 to 1.

export function hash(x, y) {
  const mixed = Math.imul(Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ 0x5bd1e995, 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 8) / 2 ** 24;
}

/** Smooth noise in 0..1, with features about 1 across. */
export function clouds(x, y) {
  const i = Math.floor(x);
  const j = Math.floor(y);
  const s = (x - i) ** 2 * (3 - 2 * (x - i));
  const t = (y - j) ** 2 * (3 - 2 * (y - j));
  const top = hash(i, j) * (1 - s) + hash(i + 1, j) * s;
  return top * (1 - t) + (hash(i, j + 1) * (1 - s) + hash(i + 1, j + 1) * s) * t;
}

export const scaled = (color, factor) => [color[0] * factor, color[1] * factor, color[2] * factor];
const fraction = (value) => value - Math.floor(value);

export function vividColor(random) {
  const [hue, value, saturation] = [random(0, 2 * Math.PI), random(0.3, 0.9), random(0.5, 0.9)];
  return [0, 1, 2].map((i) => value * (1 - saturation * (0.5 + 0.5 * Math.cos(hue + 2.1 * i))));
}

const tinted = (random, level, tint) => [0, 1, 2].map(() => level * (1 + random(-tint, tint)));

function masonry(random, { size, stretch, stagger, face, joint, variety }) {
  const gap = random(0.006, 0.02);
  return (x, y) => {
    const row = Math.floor(y / size);
    const along = x / (size * stretch) + stagger * row;
    const isJoint = fraction(y / size) * size < gap || fraction(along) * size * stretch < gap;
    if (isJoint) return joint;
    return scaled(face, 1 - variety * hash(Math.floor(along), row) - 0.08 * clouds(40 * x, 40 * y));
  };
}

export const DESKS = {
  wood(random) {
    const [color, plank] = [scaled([1, random(0.66, 0.85), random(0.4, 0.62)], random(0.35, 0.88)), random(0.2, 0.9)];
    return (x, y) => {
      const board = Math.floor(y / plank);
      const grain = clouds(2 * x + 9 * board, 70 * y + 5 * clouds(3 * x, 4 * y));
      return scaled(color, fraction(y / plank) * plank < 0.008 ? 0.4 : 0.7 + 0.2 * grain + 0.15 * hash(board, 1));
    };
  },
  dark(random) {
    const color = tinted(random, random(0.08, 0.35), 0.2);
    return (x, y) => scaled(color, 0.85 + 0.3 * clouds(3 * x, 3 * y));
  },
  // Only a little darker than paper.
  pale(random) {
    const color = tinted(random, random(0.7, 0.82), 0.03);
    return (x, y) => scaled(color, 0.97 + 0.04 * clouds(5 * x, 5 * y));
  },
  granite(random) {
    const color = tinted(random, random(0.5, 0.85), 0.08);
    return (x, y) => scaled(color, 0.25 + 0.55 * clouds(60 * x, 60 * y) + 0.4 * clouds(17 * x, 17 * y));
  },
  carpet(random) {
    const color = vividColor(random);
    return (x, y) => scaled(color, 0.45 + 0.6 * clouds(110 * x, 50 * y) + 0.25 * clouds(4 * x, 4 * y));
  },
  gingham(random) {
    const [dye, cloth, period] = [vividColor(random), tinted(random, 0.84, 0.02), random(0.06, 0.22)];
    const shades = [0, 0.5, 1].map((share) => cloth.map((level, i) => level + share * (dye[i] - level)));
    return (x, y) => shades[Math.floor(2 * fraction(x / period)) + Math.floor(2 * fraction(y / period))];
  },
  tiles(random) {
    const [face, joint] = [tinted(random, random(0.55, 0.84), 0.05), tinted(random, random(0.2, 0.5), 0.05)];
    return masonry(random, { size: random(0.25, 0.7), stretch: 1, stagger: 0, face, joint, variety: 0.08 });
  },
  bricks(random) {
    const [face, joint] = [scaled([0.7, 0.4, 0.3], random(0.7, 1.1)), tinted(random, random(0.5, 0.8), 0.03)];
    return masonry(random, { size: random(0.12, 0.25), stretch: 2.6, stagger: 0.5, face, joint, variety: 0.35 });
  },
};

/** Lines of words, each letter a few strokes. */
function isInk(u, v, lines) {
  const line = Math.floor(v * lines);
  const letter = Math.floor(u * lines * 1.5);
  const [within, end] = [fraction(v * lines), hash(line, 7) < 0.2 ? hash(line, 8) : 1];
  if (within > 0.6 || u > end || hash(line, 9) < 0.12 || hash(letter, line) < 0.17) return false;
  return hash(Math.floor(u * lines * 4.5), 3 * line + Math.floor(within * 5)) < 0.5;
}

/** A sheet with text, and perhaps a picture, a ruled table or a coloured heading. One in ten is blank. */
export function printedPage(random) {
  const paper = scaled([1, random(0.97, 1), random(0.88, 1.02)], random(0.88, 0.96));
  const [ink, lines, margin] = [scaled(paper, random(0.1, 0.5)), random(22, 50), random(0.04, 0.12)];
  const [isBlank, hasPicture, hasTable, hasHeading] = [0.1, 0.4, 0.3, 0.3].map((chance) => random() < chance);
  const [top, height, width, color] = [random(0.1, 0.5), random(0.2, 0.4), random(0.4, 1), vividColor(random)];
  return (across, down) => {
    const u = (across - margin) / (1 - 2 * margin);
    const v = (down - margin) / (1 - 2 * margin);
    if (isBlank || u < 0 || u > 1 || v < 0 || v > 1) return paper;
    if (hasHeading && v < 0.08) return color;
    if (hasPicture && u < width && v > top && v < top + height) return scaled(color, 0.3 + clouds(5 * u, 7 * v));
    const isRule = hasTable && v > 0.6 && (fraction(u * 3.98) < 0.025 || fraction((v - 0.6) * 12.4) < 0.05);
    return isRule || isInk(u, v, lines) ? ink : paper;
  };
}
