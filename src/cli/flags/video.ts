import type { Command } from 'commander';
import { VIDEO_CODECS } from '../../api/video/options.js';
import { numberIn } from './values.js';

export function addCodecFlags(command: Command): Command {
  return command
    .option('--codec <name>', `of a video: ${VIDEO_CODECS.join(', ')} (default: vp9 for WebM, or else h264)`)
    .option('--bit-rate <bits>', 'of a video, in place of a quality, such as 800k or 5M', numberIn('bits'));
}

export function addVideoFlags(command: Command): Command {
  return addCodecFlags(command)
    .option('--frame-rate <rate>', "repeat or leave out a video's frames to give this rate", numberIn('fps'))
    .option('--mute', "leave out a video's sound");
}
