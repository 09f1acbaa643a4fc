/** A rectangle of pixels. It may reach past the edges of its image. */
export interface Region {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export function wholeOf({ width, height }: Size): Region {
  return { x: 0, y: 0, width, height };
}

export function areaOf({ width, height }: Size): number {
  return width * height;
}

export function grow({ x, y, width, height }: Region, across: number, down: number = across): Region {
  return { x: x - across, y: y - down, width: width + 2 * across, height: height + 2 * down };
}

/** The whole pixels under a region, on a grid with this many of them to each of its own. */
export function scaleOutwards({ x, y, width, height }: Region, across: number, down: number = across): Region {
  const [left, top] = [Math.floor(x * across), Math.floor(y * down)];
  const [right, bottom] = [Math.ceil((x + width) * across), Math.ceil((y + height) * down)];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** The part of `region` that lies in an image, which may be empty. */
export function clip(region: Region, size: Size): Region {
  const x = Math.min(Math.max(region.x, 0), size.width);
  const y = Math.min(Math.max(region.y, 0), size.height);
  return {
    x,
    y,
    width: Math.max(0, Math.min(region.x + region.width, size.width) - x),
    height: Math.max(0, Math.min(region.y + region.height, size.height) - y),
  };
}

/** Covers an image with tiles, row by row. */
export function tilesOf(image: Size, { width, height }: Size): Region[] {
  const tiles: Region[] = [];
  for (let y = 0; y < image.height; y += height) {
    for (let x = 0; x < image.width; x += width) tiles.push(clip({ x, y, width, height }, image));
  }
  return tiles;
}

/** The pixels that two regions share, which may be none. */
export function intersect(a: Region, b: Region): Region {
  const shared = clip({ ...a, x: a.x - b.x, y: a.y - b.y }, b);
  return { ...shared, x: shared.x + b.x, y: shared.y + b.y };
}

export function overlap(a: Region, b: Region): boolean {
  return (
    Math.max(a.x, b.x) < Math.min(a.x + a.width, b.x + b.width) &&
    Math.max(a.y, b.y) < Math.min(a.y + a.height, b.y + b.height)
  );
}

/** The least region that holds them all. There must be at least one. */
export function boundsOf(regions: readonly Region[]): Region {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of regions) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
