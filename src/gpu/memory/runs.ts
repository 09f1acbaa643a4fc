import { type DeviceBuffer, DeviceImage } from '../../graph/gpu-pass.js';

/** Visits the host's runs of bytes that lie in one chunk of a device buffer, skipping the padding after each row. */
export function forEachRun(
  host: Uint8Array,
  contents: DeviceBuffer,
  offset: number,
  size: number,
  visit: (run: Uint8Array, offsetInChunk: number) => void,
): void {
  const rows = contents instanceof DeviceImage && contents.byteLength !== host.length ? contents.region.height : 1;
  const devicePitch = contents.byteLength / rows;
  const hostPitch = host.length / rows;
  for (let row = Math.floor(offset / devicePitch); row * devicePitch < offset + size; row++) {
    const rowStart = row * devicePitch;
    const from = Math.max(0, offset - rowStart);
    const to = Math.min(hostPitch, offset + size - rowStart);
    if (to > from) visit(host.subarray(row * hostPitch + from, row * hostPitch + to), rowStart + from - offset);
  }
}
