// A block lies as strips of four columns, each a line of the FFT's points, so the stages run on it where it is.
import { MatchGrid, Moments } from '../../../generated/abi.as';
import { addProduct, transpose } from '../../../kernel-kit/math/vectors.as';
import { COMPLEX, IMAGINARY, POINT, runStage } from '../../array/fft/stages.as';

/** `spare` has room for a block and two lines. */
export function transformTemplate(
  spectrum: usize,
  pixels: usize,
  grid: MatchGrid,
  moments: usize,
  rootsAcross: usize,
  rootsDown: usize,
  spare: usize,
): void {
  const mean = changetype<Moments>(moments).meanX;
  fillPart(spectrum, grid, pixels, 4 * grid.templateSizeX, grid.templateSizeX, grid.templateSizeY, mean);
  fillPart(spectrum + IMAGINARY, grid, pixels, 0, 0, 0, 0);
  transformBlock(spectrum, grid, rootsAcross, rootsDown, spare);
}

/** Each window's product with the template, times the block's area. Both have had the template's mean taken off. */
export function correlateBand(
  products: usize,
  productPitch: i32,
  pixels: usize,
  rows: i32,
  spectrum: usize,
  grid: MatchGrid,
  moments: usize,
  rootsAcross: usize,
  rootsDown: usize,
  block: usize,
  spare: usize,
): void {
  const mean = changetype<Moments>(moments).meanX;
  const width = grid.imageSizeX;
  const height = rows + grid.templateSizeY - 1;
  for (let x = 0; x <= width - grid.templateSizeX; x += 2 * grid.stepX) {
    const next = x + grid.stepX;
    fillPart(block, grid, pixels + 4 * x, 4 * width, width - x, height, mean);
    fillPart(block + IMAGINARY, grid, pixels + 4 * next, 4 * width, width - next, height, mean);
    transformBlock(block, grid, rootsAcross, rootsDown, spare);
    multiplyConjugate(block, spectrum, COMPLEX * grid.blockSizeX * grid.blockSizeY);
    // The forward transform of a conjugate is the conjugate of the inverse.
    transformBlock(block, grid, rootsAcross, rootsDown, spare);
    takePart(products + 4 * x, productPitch, block, grid, rows, 1);
    takePart(products + 4 * next, productPitch, block + IMAGINARY, grid, rows, -1);
  }
}

/** Fills a block's real or imaginary parts with pixels less `mean`, and past `width` and `height` with zeros. */
function fillPart(part: usize, grid: MatchGrid, pixels: usize, pitch: i32, width: i32, height: i32, mean: f32): void {
  const means = f32x4.splat(mean);
  const length = grid.blockSizeY;
  for (let x = 0; x < grid.blockSizeX; x += 4, part += POINT * length) {
    const isInside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(width - x));
    const rows = x < width ? height : 0;
    for (let y = 0, from = pixels + 4 * x; y < rows; y++, from += pitch) {
      v128.store(part + POINT * y, v128.and(f32x4.sub(v128.load(from), means), isInside));
    }
    for (let y = rows; y < length; y++) v128.store(part + POINT * y, f32x4.splat(0));
  }
}

/** It may write up to three floats into the next block's share, which is taken later. */
function takePart(to: usize, pitch: i32, part: usize, grid: MatchGrid, rows: i32, sign: f32): void {
  const signs = f32x4.splat(sign);
  for (let x = 0; x < grid.stepX; x += 4, part += POINT * grid.blockSizeY) {
    for (let y = 0; y < rows; y++) v128.store(to + y * pitch + 4 * x, f32x4.mul(v128.load(part + POINT * y), signs));
  }
}

function multiplyConjugate(block: usize, spectrum: usize, bytes: i32): void {
  for (let at = 0; at < bytes; at += POINT) {
    const real = v128.load(block + at);
    const imaginary = v128.load(block + at, IMAGINARY);
    const otherReal = v128.load(spectrum + at);
    const otherImaginary = v128.load(spectrum + at, IMAGINARY);
    v128.store(block + at, addProduct(f32x4.mul(real, otherReal), imaginary, otherImaginary));
    v128.store(block + at, f32x4.sub(f32x4.mul(real, otherImaginary), f32x4.mul(imaginary, otherReal)), IMAGINARY);
  }
}

function transformBlock(block: usize, grid: MatchGrid, rootsAcross: usize, rootsDown: usize, spare: usize): void {
  const lines = spare + COMPLEX * grid.blockSizeX * grid.blockSizeY;
  transformColumns(spare, block, grid.blockSizeX, grid.blockSizeY, rootsDown, lines);
  transformColumns(block, spare, grid.blockSizeY, grid.blockSizeX, rootsAcross, lines);
}

/** The result has its rows and columns swapped. */
function transformColumns(result: usize, source: usize, columns: i32, length: i32, roots: usize, lines: usize): void {
  const other = lines + POINT * length;
  for (let x = 0; x < columns; x += 4, source += POINT * length) {
    let points = source;
    for (let made = 1; made < length; ) {
      const to = points == lines ? other : lines;
      made *= runStage(to, points, roots, length, made);
      points = to;
    }
    for (let y = 0, to = result + POINT * x; y < length; y += 4, to += POINT * columns) {
      inline.always(transpose(points + POINT * y, POINT, to, POINT));
      inline.always(transpose(points + POINT * y + IMAGINARY, POINT, to + IMAGINARY, POINT));
    }
  }
}
