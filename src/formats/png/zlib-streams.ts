import { joinParts } from '../bytes.js';

/** Far more than any profile or XMP packet. A few kilobytes can stand for gigabytes. */
const MOST_INFLATED = 2 ** 24;

function streamOf(bytes: Uint8Array): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new Blob([new Uint8Array(bytes)]).stream();
}

export async function deflate(bytes: Uint8Array): Promise<Uint8Array> {
  return new Uint8Array(
    await new Response(streamOf(bytes).pipeThrough(new CompressionStream('deflate'))).arrayBuffer(),
  );
}

/** It is empty where the stream is damaged or too long. */
export async function inflate(bytes: Uint8Array): Promise<Uint8Array> {
  const reader = streamOf(bytes).pipeThrough(new DecompressionStream('deflate')).getReader();
  const parts: Uint8Array[] = [];
  try {
    for (let length = 0; length <= MOST_INFLATED; ) {
      const { value } = await reader.read();
      if (!value) return joinParts(parts);
      parts.push(value);
      length += value.length;
    }
    await reader.cancel();
  } catch {}
  return new Uint8Array();
}
