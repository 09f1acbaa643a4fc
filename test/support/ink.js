/** The box round the pixels that are more than half opaque. `right` and `bottom` are past its end. */
export function inkOf({ width, height, data }, firstRow = 0, endRow = height) {
  const box = { left: width, top: height, right: 0, bottom: 0 };
  for (let y = firstRow; y < endRow; y++) {
    for (let x = 0; x < width; x++) {
      if (data[4 * (y * width + x) + 3] < 128) continue;
      [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x + 1)];
      [box.top, box.bottom] = [Math.min(box.top, y), y + 1];
    }
  }
  return box;
}

export function pixelAt({ width, data }, x, y) {
  return [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}
