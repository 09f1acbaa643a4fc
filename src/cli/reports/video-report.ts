import type { OpenedVideo } from '../../api/video/opening.js';
import { formatBytes } from '../../core/memory.js';
import { printable } from '../terminal.js';

/** What `kiln info --json` says of a video. A pipe has no size, count or duration, and Y4M no codec. */
export interface VideoFacts {
  readonly file: string;
  readonly bytes?: number;
  readonly format: string;
  readonly codec?: string;
  readonly width: number;
  readonly height: number;
  readonly frameCount?: number;
  readonly durationMs?: number;
  readonly frameRate: number;
  readonly evenlyTimed: boolean;
  readonly rotation: number;
  readonly pixelAspect: number;
  readonly hdr: boolean;
  readonly audio: readonly { codec: string; channels: number; sampleRate: number }[];
}

export async function videoFacts(opened: OpenedVideo, bytes: number | undefined): Promise<VideoFacts> {
  const { video, name: file, format, codec, shape, isHdr = false } = opened;
  const { width, height, frameCount, durationMs, frameRate, clip } = video;
  const audio = (clip.sound?.tracks ?? []).map(async (track) => ({
    codec: (await track.getCodec()) ?? String(await track.getInternalCodecId()),
    channels: await track.getNumberOfChannels(),
    sampleRate: await track.getSampleRate(),
  }));
  return {
    ...{ file, bytes, format, codec, width, height },
    ...(Number.isFinite(frameCount) && { frameCount, durationMs }),
    ...{ frameRate, evenlyTimed: clip.timeline.isEven, rotation: shape.rotation ?? 0, pixelAspect: shape.pixelAspect },
    hdr: isHdr,
    audio: await Promise.all(audio),
  };
}

export function describeVideo(facts: VideoFacts): string {
  const { file, bytes, format, codec, width, height, frameCount, durationMs = 0, rotation, pixelAspect } = facts;
  const rounded = (value: number): number => Number(value.toFixed(3));
  const length = frameCount
    ? `${frameCount} frame${frameCount === 1 ? '' : 's'} in ${rounded(durationMs / 1000)} s, `
    : '';
  const lines = [
    `${file}: ${[format, codec, `${width}×${height}`, facts.hdr && 'HDR', bytes && formatBytes(bytes)].filter(Boolean).join(', ')}`,
    `${length}${facts.evenlyTimed ? '' : 'unevenly timed, mostly '}${rounded(facts.frameRate)} a second`,
    rotation !== 0 && `turned ${rotation}° clockwise to be upright`,
    pixelAspect !== 1 && `stored with pixels ${rounded(pixelAspect)} times as wide as high`,
    ...facts.audio.map(
      (it) => `sound: ${it.codec}, ${it.channels} channel${it.channels === 1 ? '' : 's'}, ${it.sampleRate} Hz`,
    ),
  ];
  return lines.flatMap((line) => (line ? [printable(line)] : [])).join('\n');
}
