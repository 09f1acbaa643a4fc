import type { VideoCodec as MediabunnyCodec, OutputFormat, StreamTargetChunk } from 'mediabunny';
import { ignore } from '../../../core/async/promises.js';
import { isHdr } from '../../../core/color-spaces.js';
import { asKilnError, KilnError } from '../../../core/errors.js';
import { invalidParameter } from '../../../core/parameters.js';
import type { ByteSink } from '../../../formats/video/byte-file.js';
import type { VideoFormat } from '../../../formats/video/video-formats.js';
import type { ImageNode } from '../../../graph/nodes.js';
import { colorimetryOf } from '../../../graph/types.js';
import { convertColors } from '../../../kernels/color/space/transform-light.js';
import { lowerOperation } from '../../../operations/registry.js';
import type { Mediabunny } from '../../../runtime/video-platform.js';
import type { VideoCodec } from '../options.js';
import type { VideoWriter } from '../writer.js';
import type { VideoSaving } from '../writing.js';
import { addSound, leadOf } from './sound.js';

type Container = Exclude<VideoFormat, 'y4m'>;

/** The default is the first that the platform can encode. */
const CODECS: Readonly<Record<Container, readonly VideoCodec[]>> = {
  mp4: ['h264', 'hevc', 'av1', 'vp9'],
  mov: ['h264', 'hevc'],
  webm: ['vp9', 'av1', 'vp8'],
  mkv: ['h264', 'hevc', 'vp9', 'av1', 'vp8'],
};
const NEED_EVEN_SIDES: readonly VideoCodec[] = ['h264', 'hevc', 'av1'];
/** Under these, Node's HEVC encoder fails, and its AV1 encoder may never finish. */
const SHORTEST_SIDES: Partial<Record<VideoCodec, number>> = { hevc: 16, av1: 32 };
const DEFAULT_QUALITY = 75;
const CHUNK_BYTES = 2 ** 20;

/** `frameRate` is given where every frame lies on its ticks. */
export async function containerWriter(
  saving: VideoSaving,
  container: Container,
  sink: ByteSink,
  frameRate: number | undefined,
): Promise<VideoWriter> {
  const { session, settings, warn } = saving;
  const mediabunny = await (await session.platform.loadVideo()).loadMediabunny(`writing ${container}`);
  const { Output, Quality, StreamTarget, VideoSampleSource } = mediabunny;
  const codec = await chooseCodec(mediabunny, container, settings.codec);
  const { bitRate, quality: level = DEFAULT_QUALITY } = settings;
  const quality = new Quality(bitRate ? { bitrate: Math.round(bitRate) } : level / 100);
  const source = new VideoSampleSource({ codec: nameInMediabunny(codec), quality });
  const stream = new WritableStream<StreamTargetChunk>({ write: ({ data, position }) => sink.write(data, position) });
  const target = new StreamTarget(stream, { chunked: sink.kind !== 'pipe', chunkSize: CHUNK_BYTES });
  const output = new Output({ format: outputFormatOf(mediabunny, container, sink), target });
  // With no date, work that is done twice gives the same bytes.
  output.setMetadataTags({ creationTime: null });
  const lead = await leadOf(saving);
  // A muxer that knows the rate moves frames to its ticks, which would take them out of step with the sound.
  output.addVideoTrack(source, { frameRate: lead === 0 ? frameRate : undefined });
  const sound = await addSound(mediabunny, output, container, saving, lead);

  let purpose: string | undefined;
  const encoding = (work: () => Promise<void>): Promise<void> =>
    work().catch((error) => Promise.reject(asKilnError(error, 'unsupported-format', `cannot encode ${purpose}`)));
  return {
    fit(image) {
      const { width, height, colorSpace } = image.type;
      const [right, bottom] = NEED_EVEN_SIDES.includes(codec) ? [width % 2, height % 2] : [0, 0];
      checkSides(codec, width + right, height + bottom);
      if (!purpose) {
        const size = `${width + right}×${height + bottom}`;
        purpose = `${size} as ${codec}`;
        const repeated = [right && 'column', bottom && 'row'].filter(Boolean).join(' and ');
        if (repeated)
          warn(`${codec} needs even sides, so ${width}×${height} becomes ${size}, with its last ${repeated} repeated`);
        if (isHdr(colorimetryOf(image.type))) warn(`${colorSpace} is written in 8 bits, which may show bands`);
      }
      return layoutOf(right || bottom ? lowerOperation(image, 'pad', { right, bottom, border: 'clamp' }) : image);
    },
    add: ({ data, width: codedWidth, height: codedHeight, colorSpace }, { timeMs, delayMs }) =>
      encoding(async () => {
        if (output.state === 'pending') await output.start();
        const timing = { timestamp: lead + timeMs / 1000, duration: delayMs / 1000 };
        // TypeScript's list of tags lacks the wide ones.
        const tags = { format: 'I420', colorSpace: colorSpace as VideoColorSpaceInit } as const;
        const sample = mediabunny.makeSample(data, { codedWidth, codedHeight, ...tags, ...timing });
        await source.add(sample).finally(() => sample.close());
        await sound.writeUpTo(timing.timestamp + timing.duration);
      }),
    finish: () =>
      encoding(async () => {
        source.close();
        await sound.writeUpTo(Number.POSITIVE_INFINITY);
        await output.finalize();
      }),
    cancel: () => Promise.allSettled([sound.cancel(), output.cancel()]).then(ignore),
  };
}

function checkSides(codec: VideoCodec, width: number, height: number): void {
  const shortest = SHORTEST_SIDES[codec] ?? 1;
  if (Math.min(width, height) >= shortest) return;
  const message = `cannot encode ${width}×${height} as ${codec}: expected sides of ${shortest} or more`;
  throw new KilnError('unsupported-format', message);
}

function layoutOf(image: ImageNode): ReturnType<VideoWriter['fit']> {
  const { colorSpace } = image.type;
  // Linear light does not fit 8 bits.
  if (colorSpace !== 'srgb' && colorSpace !== 'srgb-linear') return { node: image, format: 'I420' };
  const tags = { matrix: 'bt709', primaries: 'bt709', transfer: 'bt709', fullRange: false } as const;
  return { node: convertColors(image, 'srgb'), format: 'I420', colorSpace: tags };
}

function nameInMediabunny(codec: VideoCodec): MediabunnyCodec {
  return codec === 'h264' ? 'avc' : codec;
}

async function chooseCodec(mediabunny: Mediabunny, container: Container, wanted?: VideoCodec): Promise<VideoCodec> {
  const held = CODECS[container];
  if (wanted && !held.includes(wanted)) throw invalidParameter(container, 'codec', `one of ${held.join(', ')}`, wanted);
  const candidates = wanted ? [wanted] : held;
  const found = await mediabunny.getFirstEncodableVideoCodec(candidates.map(nameInMediabunny));
  const codec = candidates.find((it) => nameInMediabunny(it) === found);
  if (codec) return codec;
  throw new KilnError(
    'unsupported-format',
    `cannot write ${container}: there is no encoder here for ${candidates.join(' or ')}`,
  );
}

function outputFormatOf(mediabunny: Mediabunny, container: Container, { kind }: ByteSink): OutputFormat {
  if (container === 'webm') return new mediabunny.WebMOutputFormat({ appendOnly: kind === 'pipe' });
  if (container === 'mkv') return new mediabunny.MkvOutputFormat({ appendOnly: kind === 'pipe' });
  // The index comes first only where the whole file is in memory anyway.
  const fastStart = ({ file: false, memory: 'in-memory', pipe: 'fragmented' } as const)[kind];
  return container === 'mov'
    ? new mediabunny.MovOutputFormat({ fastStart })
    : new mediabunny.Mp4OutputFormat({ fastStart });
}
