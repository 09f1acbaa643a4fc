// Mediabunny would copy a frame's planes three times on their way to FFmpeg's encoder. In a frame of FFmpeg's own, they
// are copied once, and leave no garbage.
import { copyRows } from '../../core/memory.js';
import type { SampleMaker } from '../../runtime/video-platform.js';

// The numbers of ITU-T H.273, which are FFmpeg's too.
const PRIMARIES: Record<string, number> = { bt709: 1, bt2020: 9, smpte432: 12 };
const TRANSFERS: Record<string, number> = { bt709: 1, 'iec61966-2-1': 13, pq: 16, hlg: 18 };
const MATRICES: Record<string, number> = { bt709: 1, smpte170m: 6, 'bt2020-ncl': 9 };

/** @internal */
export function sampleMakerOf(
  { VideoSample }: typeof import('mediabunny'),
  { AvFrameVideoSampleResource }: typeof import('@mediabunny/server'),
  av: typeof import('node-av'),
): SampleMaker {
  return (data, { codedWidth, codedHeight, colorSpace, timestamp, duration }) => {
    const frame = new av.Frame();
    frame.alloc();
    Object.assign(frame, {
      ...{ width: codedWidth, height: codedHeight, format: av.AV_PIX_FMT_YUV420P },
      sampleAspectRatio: new av.Rational(1, 1),
      colorPrimaries: PRIMARIES[colorSpace.primaries as string],
      colorTrc: TRANSFERS[colorSpace.transfer as string],
      colorSpace: MATRICES[colorSpace.matrix as string],
      colorRange: av.AVCOL_RANGE_MPEG,
    });
    av.FFmpegError.throwIfError(frame.allocBuffer());
    // `fromBuffer` would only point at the planes, which are about to be reused.
    let offset = 0;
    for (const [i, plane] of (frame.data as Buffer[]).entries()) {
      const [width, height] = [codedWidth, codedHeight].map((side) => (i === 0 ? side : Math.ceil(side / 2)));
      copyRows(
        { bytes: data.subarray(offset), pitch: width },
        { bytes: plane, pitch: frame.linesize[i] },
        width,
        height,
      );
      offset += width * height;
    }
    return new VideoSample(new AvFrameVideoSampleResource(frame), { timestamp, duration });
  };
}
