import type { KilnImage, VideoSaveOptions } from 'kiln-gpu';
import { choice, segments } from '../controls/control.js';
import { slider } from '../controls/slider.js';
import type { Workspace } from '../model/workspace.js';
import { box, button, h, openDialog } from '../ui/dom.js';
import { downloadText } from '../ui/files.js';
import { formatSize, messageOf, withoutExtension } from '../ui/text.js';
import { commandOf, type Job, recipeOf, typeScriptOf } from './code.js';

/** A pixel function that follows the steps, and the way to apply it. */
export type Shading = NonNullable<Job['shader']> & { apply(image: KilnImage): KilnImage };

type Watching = Pick<VideoSaveOptions, 'signal' | 'onProgress'>;

const EXTENSIONS = { PNG: 'png', JPEG: 'jpg', WebP: 'webp', GIF: 'gif', BMP: 'bmp', MP4: 'mp4', WebM: 'webm' };
const VIDEOS = ['MP4', 'WebM'];
const USUAL_QUALITY = 90;
const USUAL_VIDEO_QUALITY = 75;

const TEXTS = {
  Recipe: { write: recipeOf, file: () => 'recipe.json' },
  WGSL: { write: ({ shader }: Job) => shader?.text ?? '', file: ({ shader }: Job) => shader?.name ?? '' },
  Command: { write: commandOf, file: () => 'apply.sh' },
  TypeScript: { write: typeScriptOf, file: () => 'apply.ts' },
};

/** Saves the picture or the video, and shows the work as a recipe, a command line or TypeScript. */
export function openExport(workspace: Workspace, shader?: Shading): void {
  const { animation, video } = workspace.source;
  const moving = shader ? undefined : (video ?? animation);
  let format: keyof typeof EXTENSIONS = moving ? (video ? 'MP4' : 'GIF') : 'PNG';
  let chosenQuality: number | undefined;
  const writesVideo = (): boolean => VIDEOS.includes(format);
  const quality = (): number => chosenQuality ?? (writesVideo() ? USUAL_VIDEO_QUALITY : USUAL_QUALITY);
  let kind: keyof typeof TEXTS = shader ? 'WGSL' : 'Recipe';
  const job = (): Job => ({
    input: workspace.source.name,
    // To the command, braces in an output are fields.
    output: `${withoutExtension(workspace.source.name).replace(/[{}]/g, '')}-kiln.${EXTENSIONS[format]}`,
    steps: workspace.recipeSteps,
    isAnimated: moving !== undefined && (format === 'GIF' || writesVideo()),
    isVideo: video !== undefined,
    quality: format === 'JPEG' || format === 'WebP' || writesVideo() ? quality() : undefined,
    shader,
  });

  const code = h('pre', { className: 'code', tabIndex: 0, role: 'region', ariaLabel: 'Code' });
  const summary = h('span', { className: 'hint' });
  const status = h('p', { role: 'status' });
  const offered = Object.keys(EXTENSIONS).filter((it) => moving || !VIDEOS.includes(it));
  const formats = choice('Format', offered, (chosen) => {
    format = chosen as typeof format;
    show();
  });
  const qualities = slider('Quality', [1, 100], true, (chosen) => {
    chosenQuality = chosen;
    show();
  });
  const labels = Object.keys(TEXTS).filter((it) => it !== (shader ? 'Recipe' : 'WGSL'));
  const kinds = segments<string>('Export as', Object.fromEntries(labels.map((it) => [it, it])), kind, (chosen) => {
    kind = chosen as typeof kind;
    show();
  });

  function show(): void {
    const now = job();
    const frames = now.isAnimated ? `, ${moving?.frameCount} frames` : '';
    formats.show(format);
    qualities.show(quality());
    saveLabel.textContent = writesVideo() ? 'Save video' : 'Save picture';
    qualities.element.hidden = now.quality === undefined;
    summary.textContent = `${now.output}: ${formatSize(workspace.result)}${frames}`;
    code.textContent = TEXTS[kind].write(now);
  }

  /** The dialog covers the page's own messages. */
  const reporting = (done: string, action: () => unknown) => async (): Promise<void> => {
    Object.assign(status, { className: 'hint', textContent: 'Working…' });
    try {
      await action();
      status.textContent = done;
    } catch (error) {
      Object.assign(status, { className: 'problem', textContent: messageOf(error) });
    }
  };
  // Closing the dialog stops a long export.
  const stop = new AbortController();
  const watching: Watching = {
    signal: stop.signal,
    onProgress: ({ finished, total }) => (status.textContent = `Frame ${finished} of ${total}…`),
  };
  async function saveOnce(): Promise<void> {
    save.disabled = true;
    await savePicture(workspace, job(), watching, shader).finally(() => (save.disabled = false));
  }
  const save = button('Save picture', reporting('Saved.', saveOnce), 'save', 'primary');
  const saveLabel = save.lastChild as ChildNode;
  const copy = button(
    'Copy',
    reporting('Copied.', () => navigator.clipboard.writeText(code.textContent)),
    'copy',
  );
  const download = button(
    'Download',
    reporting('Saved.', () => downloadText(TEXTS[kind].file(job()), code.textContent)),
    'save',
  );

  show();
  save.autofocus = true;
  const picture = box('form', formats.element, qualities.element, box('row', summary, save));
  const dialog = openDialog('Export', picture, h('hr'), box('row', kinds, box('group', copy, download)), code, status);
  dialog.addEventListener('close', () => stop.abort());
}

async function savePicture(
  { source, result, runnable }: Workspace,
  job: Job,
  watching: Watching,
  shader?: Shading,
): Promise<void> {
  if (job.isAnimated) {
    const edited = (source.video ?? source.animation)?.map((image: KilnImage) => image.apply(runnable));
    // Only an animation that stays one takes no listener.
    const isGifToGif = source.animation && job.quality === undefined;
    return edited?.save(job.output, isGifToGif ? { signal: watching.signal } : { ...watching, quality: job.quality });
  }
  await (shader ? shader.apply(result) : result).save(job.output, { quality: job.quality });
}
