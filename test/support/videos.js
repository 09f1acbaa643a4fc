// Clips made by program, and FFmpeg as the judge of what Kiln writes.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { temporaryFolder } from './cli.js';

const words = (args) => args.flatMap((it) => (Array.isArray(it) ? it[0].split(' ') : it));

/** An argument in brackets is several, with spaces between them. */
export function ffmpeg(args, input) {
  return execFileSync('ffmpeg', ['-v', 'error', '-y', ...words(args)], { input, maxBuffer: 2 ** 28 });
}

export function streamsOf(file) {
  const { streams } = JSON.parse(execFileSync('ffprobe', ['-v', 'error', '-show_streams', '-of', 'json', file]));
  const ofKind = (kind) => streams.filter(({ codec_type }) => codec_type === kind);
  return { video: ofKind('video')[0], audio: ofKind('audio') };
}

/** When FFmpeg shows each frame, in milliseconds of the file's own time. */
export function timesOf(file) {
  const args = ['-v', 'error', '-select_streams', 'v', '-show_entries', 'frame=pts_time', '-of', 'json', file];
  return JSON.parse(execFileSync('ffprobe', args)).frames.map((frame) => 1000 * frame.pts_time);
}

/** Each frame's colour at one place, as FFmpeg decodes it. */
export function colorsOf(file, [x, y] = [4, 4]) {
  const filter = `scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop=1:1:${x}:${y}`;
  const bytes = ffmpeg(['-i', file, '-vf', filter, ['-vsync passthrough -f rawvideo -']]);
  return Array.from({ length: bytes.length / 3 }, (_, i) => [...bytes.subarray(3 * i, 3 * i + 3)]);
}

export function audioDigestOf(file) {
  return String(ffmpeg(['-i', file, ['-map 0:a -c copy -f md5 -']]));
}

/** Frames are numbered by their grey, which goes up by this much of 255. */
const STEP = 8;

export const numberOfGray = (level) => Math.round(level / STEP);
export const numbersOf = (file) => colorsOf(file).map(([, green]) => numberOfGray(green));
export const numberOf = async (image) => numberOfGray((await image.pixels({ format: 'u8' })).data[1]);
export const upTo = (end, first = 0) => Array.from({ length: end - first }, (_, i) => first + i);

/** A Y4M file of up to 32 numbered frames. */
export function numberedY4m(count, { width = 32, height = 16, tags = 'F25:1 C420mpeg2' } = {}) {
  const chroma = Buffer.alloc(2 * Math.ceil(width / 2) * Math.ceil(height / 2), 128);
  const lumaOf = (number) => Buffer.alloc(width * height, Math.round(16 + (219 * STEP * (number % 32)) / 255));
  const frames = upTo(count).flatMap((number) => [Buffer.from('FRAME\n'), lumaOf(number), chroma]);
  return Buffer.concat([Buffer.from(`YUV4MPEG2 W${width} H${height} ${tags}\n`), ...frames]);
}

/** Has FFmpeg encode a Y4M file under `name`, in a temporary folder, and gives the path. */
export function encoded(name, y4m = numberedY4m(12), args = []) {
  const path = join(temporaryFolder(), name);
  ffmpeg([['-f yuv4mpegpipe -i -'], ...args, path], y4m);
  return path;
}

export const TONE = ['-f lavfi -i sine=frequency=440:duration=0.48'];

/** Three seconds of black and silence, with a white frame and a beep at 2 s. */
export function flashAndBeep(name, args = []) {
  const path = join(temporaryFolder(), name);
  const picture = "color=black:32x16:r=25:d=3,drawbox=c=white:t=fill:enable='eq(n,50)'";
  const sound = "aevalsrc='between(t,2,2.1)*sin(2*PI*1000*t)':s=44100:d=3";
  ffmpeg([['-f lavfi -i'], picture, ['-f lavfi -i'], sound, ['-pix_fmt yuv420p'], ...args, path]);
  return path;
}

/** When the flash and the beep start, and when the sound ends, in milliseconds of the file's own time. */
export function eventsOf(file) {
  const filter = 'aresample=8000:async=1:min_hard_comp=0.001:first_pts=0';
  const bytes = ffmpeg(['-copyts', '-i', file, '-af', filter, ['-ac 1 -f s8 -']]);
  return {
    flash: timesOf(file)[colorsOf(file).findIndex(([red]) => red > 128)],
    beep: new Int8Array(bytes).findIndex((value) => Math.abs(value) > 40) / 8,
    end: bytes.length / 8,
  };
}
