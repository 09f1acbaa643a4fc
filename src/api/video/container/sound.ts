// A clip's audio on its way into a container. Sound and picture are shifted alike, so they stay in step.
import type { AudioCodec, InputAudioTrack, Output } from 'mediabunny';
import { asKilnError, show } from '../../../core/errors.js';
import type { Mediabunny } from '../../../runtime/video-platform.js';
import type { Sound } from '../clip.js';
import type { VideoSaving } from '../writing.js';

export interface SoundWriter {
  /** Writes the sound that starts before a time, so that it lies beside its frames. */
  writeUpTo(time: number): Promise<void>;
  cancel(): Promise<void>;
}

/** One track's journey. Times are the input's. */
interface Transfer extends Pick<Sound, 'start' | 'end'> {
  readonly mediabunny: Mediabunny;
  readonly track: InputAudioTrack;
  /** The time that becomes the output's 0. */
  readonly origin: number;
}

/** Writes a piece at each step, and gives the output's time that it has reached. */
type Pieces = AsyncGenerator<number, void>;

/** Mediabunny would put these in, but few players could read them there. */
const UNUSUAL: Readonly<Record<string, RegExp>> = { mp4: /^(pcm|vorbis)/, mov: /^(vorbis|opus|flac)/ };
/** Every encoder takes this rate, and Opus has no higher one. */
const SAMPLE_RATE = 48_000;
/** A decoder needs this much before a cut, in seconds, to be right at the cut. */
const PRE_ROLL = 0.08;
/** A gap is filled with silence, all at once, so a damaged time could ask for gigabytes. */
const LONGEST_GAP = 300;

/** When the first frame is shown in the output, in seconds. It is over 0 where the sound starts first. */
export async function leadOf({ footage: { sound }, settings }: VideoSaving): Promise<number> {
  if (!sound || settings.mute) return 0;
  const firsts = await Promise.all(sound.tracks.map((track) => track.getFirstTimestamp())).catch(failureOf(sound));
  // What lies before the file's own 0 is an encoder's priming, and stays there.
  return Math.max(0, sound.zero - Math.max(0, sound.start, Math.min(...firsts)));
}

function failureOf({ name }: Sound): (error: unknown) => Promise<never> {
  return (error) => Promise.reject(asKilnError(error, 'damaged-file', `cannot carry over the sound of ${name}`));
}

export async function addSound(
  mediabunny: Mediabunny,
  output: Output,
  container: string,
  { footage: { sound }, settings, warn }: VideoSaving,
  lead: number,
): Promise<SoundWriter> {
  if (!sound || settings.mute) return soundWriter([]);
  const { name, tracks, zero, start, end } = sound;
  const held = output.format.getSupportedAudioCodecs().filter((codec) => !UNUSUAL[container]?.test(codec));
  // Only these have an edit list, which hides what lies before 0.
  const hidesPreRoll = container in UNUSUAL;

  async function add(track: InputAudioTrack): Promise<Pieces | undefined> {
    const transfer = { mediabunny, track, origin: zero - lead, start, end };
    const metadata = { languageCode: await track.getLanguageCode(), disposition: await track.getDisposition() };
    const codec = await track.getCodec();
    if (codec && held.includes(codec)) {
      const source = new mediabunny.EncodedAudioPacketSource(codec);
      output.addAudioTrack(source, metadata);
      return copyPackets(transfer, source, hidesPreRoll);
    }
    const fact = `${container} cannot hold the ${codec ?? show(await track.getInternalCodecId())} sound of ${name}`;
    const numberOfChannels = await track.getNumberOfChannels();
    const wanted = (['aac', 'opus'] as AudioCodec[]).filter((it) => held.includes(it));
    const other = await mediabunny.getFirstEncodableAudioCodec(wanted, { numberOfChannels, sampleRate: SAMPLE_RATE });
    if (!other || !(await track.canDecode()))
      return void warn(`${fact}, and it cannot be converted here, so it is left out`);
    warn(`${fact}, so it is encoded again as ${other}`);
    const quality = new mediabunny.Quality('high');
    const source = new mediabunny.AudioSampleSource({ codec: other, quality, transform: { sampleRate: SAMPLE_RATE } });
    output.addAudioTrack(source, metadata);
    return encodeSamples(transfer, source);
  }

  const all: (Pieces | undefined)[] = [];
  for (const track of tracks) all.push(await add(track).catch(failureOf(sound)));
  const writer = soundWriter(all.filter((pieces) => pieces !== undefined));
  return { ...writer, writeUpTo: (time) => writer.writeUpTo(time).catch(failureOf(sound)) };
}

function soundWriter(tracks: readonly Pieces[]): SoundWriter {
  const reached = tracks.map(() => Number.NEGATIVE_INFINITY);
  return {
    async writeUpTo(time) {
      for (const [i, pieces] of tracks.entries()) {
        while (reached[i] < time) reached[i] = (await pieces.next()).value ?? Number.POSITIVE_INFINITY;
      }
    },
    cancel: async () => void (await Promise.all(tracks.map((pieces) => pieces.return()))),
  };
}

async function* copyPackets(
  { mediabunny, track, origin, start, end }: Transfer,
  source: InstanceType<Mediabunny['EncodedAudioPacketSource']>,
  hidesPreRoll: boolean,
): Pieces {
  // What the input's edit list hides before 0 would be heard without one, so only the encoder's priming is kept of it.
  const isUncut = !Number.isFinite(start);
  const preRoll = hidesPreRoll || isUncut ? PRE_ROLL : 0;
  const from = isUncut && !hidesPreRoll ? 0 : start;
  const sink = new mediabunny.EncodedPacketSink(track);
  const decoderConfig = (await track.getDecoderConfig()) ?? undefined;
  const first = Number.isFinite(from) ? await sink.getKeyPacket(from - preRoll) : null;
  for await (const packet of sink.packets(first ?? undefined)) {
    if (packet.timestamp >= end) break;
    const isBefore = preRoll ? packet.timestamp + packet.duration <= from - preRoll : packet.timestamp < from;
    if (isBefore) continue;
    const timestamp = packet.timestamp - origin;
    await source.add(packet.clone({ timestamp }), { decoderConfig });
    yield timestamp + packet.duration;
  }
  // Until a track is closed, the muxer holds back the others for it.
  source.close();
}

async function* encodeSamples(
  { mediabunny, track, origin, start, end }: Transfer,
  source: InstanceType<Mediabunny['AudioSampleSource']>,
): Pieces {
  const from = Math.max(start, origin);
  let reached: number | undefined;
  for await (const whole of new mediabunny.AudioSampleSink(track).samples(from, end)) {
    const countUpTo = (time: number): number =>
      Math.min(whole.numberOfFrames, Math.max(0, Math.round((time - whole.timestamp) * whole.sampleRate)));
    const [first, last] = [countUpTo(from), countUpTo(end)];
    const sample = first < last ? whole.trim(first, last) : undefined;
    whole.close();
    if (!sample) continue;
    sample.setTimestamp(Math.max(0, sample.timestamp - origin));
    try {
      const gap = sample.timestamp - (reached ?? sample.timestamp);
      if (gap > LONGEST_GAP) throw new Error(`it has a gap of ${Math.round(gap)} s`);
      await source.add(sample);
    } finally {
      sample.close();
    }
    reached = sample.timestamp + sample.duration;
    yield reached;
  }
  source.close();
}
