// @mediabunny/server decodes H.264 and HEVC on one thread, which would hold back the encoder on a machine of many cores.
// It also leaves out VP8's alpha, which of FFmpeg's decoders only libvpx reads.
import { availableParallelism } from 'node:os';
import type { EncodedPacket, VideoCodec } from 'mediabunny';
import type { FFDecoderCodec } from 'node-av';

/** Each thread holds frames of its own, and more of them gain little. */
const MOST_THREADS = 8;
const DECODERS: Partial<Record<VideoCodec, string>> = { avc: 'h264', hevc: 'hevc', vp8: 'libvpx' };
/** FFmpeg takes alpha as Matroska stores it, after an ID of 1. */
const ALPHA_ID = Buffer.of(0, 0, 0, 0, 0, 0, 0, 1);

/** @internal It must come before the server's own decoders, since the first that fits is taken. */
export function registerThreadedDecoder(
  { CustomVideoDecoder, registerDecoder, VideoSample }: typeof import('mediabunny'),
  { AvFrameVideoSampleResource }: typeof import('@mediabunny/server'),
  av: typeof import('node-av'),
): void {
  const check = (result: number): void => av.FFmpegError.throwIfError(result);

  class ThreadedDecoder extends CustomVideoDecoder {
    readonly #context = new av.CodecContext();
    readonly #packet = new av.Packet();

    static override supports(codec: VideoCodec): boolean {
      return codec in DECODERS;
    }

    async init(): Promise<void> {
      const decoder = av.Codec.findDecoderByName(DECODERS[this.codec] as FFDecoderCodec);
      const { description } = this.config;
      this.#packet.alloc();
      this.#context.allocContext3(decoder);
      this.#context.threadCount = Math.min(availableParallelism(), MOST_THREADS);
      if (description) this.#context.extraData = Buffer.from(description as Uint8Array);
      // Without this, a stream that does not say how far its frames are out of order loses some of the first.
      check(await this.#context.open2(decoder, av.Dictionary.fromObject({ strict: av.FF_COMPLIANCE_STRICT })));
    }

    async decode({
      data,
      sideData: { alpha },
      microsecondTimestamp,
      microsecondDuration,
    }: EncodedPacket): Promise<void> {
      this.#packet.data = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
      this.#packet.pts = BigInt(microsecondTimestamp);
      this.#packet.duration = BigInt(microsecondDuration);
      if (alpha) this.#packet.addSideData(av.AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, Buffer.concat([ALPHA_ID, alpha]));
      // An empty packet would end the stream.
      if (data.length > 0) check(await this.#context.sendPacket(this.#packet));
      this.#packet.unref();
      await this.#giveFrames();
    }

    async flush(): Promise<void> {
      check(await this.#context.sendPacket(null));
      await this.#giveFrames();
      this.#context.flushBuffers();
    }

    close(): void {
      this.#context.freeContext();
      this.#packet.free();
    }

    async #giveFrames(): Promise<void> {
      for (;;) {
        const frame = new av.Frame();
        frame.alloc();
        const result = await this.#context.receiveFrame(frame);
        if (result < 0) {
          frame.free();
          return result === av.AVERROR_EAGAIN || result === av.AVERROR_EOF ? undefined : check(result);
        }
        // As in the server's decoders, the shape of pixels is the track's, and not the stream's.
        const {
          codedWidth = 1,
          codedHeight = 1,
          displayAspectWidth = codedWidth,
          displayAspectHeight = codedHeight,
        } = this.config;
        frame.sampleAspectRatio = new av.Rational(
          displayAspectWidth * codedHeight || 1,
          displayAspectHeight * codedWidth || 1,
        );
        const timing = { timestamp: Number(frame.pts) / 1e6, duration: Number(frame.duration) / 1e6 };
        this.onSample(new VideoSample(new AvFrameVideoSampleResource(frame), timing));
      }
    }
  }
  registerDecoder(ThreadedDecoder);
}
