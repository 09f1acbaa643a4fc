import type { Sources } from '../model/sources.js';
import type { Workspace } from '../model/workspace.js';
import { box, h, playButton } from '../ui/dom.js';
import { percent } from '../ui/numbers.js';

const seconds = (ms: number): string => (ms / 1000).toFixed(2);

/** Plays and seeks an animation or a video. It is hidden for a still. */
export function scrubber(workspace: Workspace, sources: Sources): HTMLElement {
  const play = playButton(() => (sources.isPlaying ? sources.pause() : sources.play()));
  const track = h('input', {
    type: 'range',
    min: '0',
    ariaLabel: 'Frame',
    oninput: () => sources.seek(track.valueAsNumber),
  });
  const place = h('output', { ariaLive: 'off' });
  const element = box('group scrubber', play.element, track, place);
  const show = (): void => {
    const { animation, video } = workspace.source;
    const count = (animation ?? video)?.frameCount;
    element.hidden = count === undefined;
    if (count === undefined) return;
    play.show(sources.isPlaying);
    Object.assign(track, { max: `${count - 1}`, value: `${sources.frame}` });
    track.style.setProperty('--filled', percent(sources.frame / (count - 1 || 1)));
    place.value = video
      ? `${seconds(sources.timeMs)} / ${seconds(video.durationMs)} s`
      : `${sources.frame + 1} / ${count}`;
  };
  sources.changed.listen(show);
  show();
  return element;
}
