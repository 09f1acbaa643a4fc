import type { KilnImage } from 'kiln-gpu';
import { choice, segments } from '../controls/control.js';
import { slider } from '../controls/slider.js';
import type { Workspace } from '../model/workspace.js';
import { box, button, h, openDialog } from '../ui/dom.js';
import { downloadText } from '../ui/files.js';
import { formatSize, messageOf, withoutExtension } from '../ui/text.js';
import { commandOf, type Job, recipeOf, typeScriptOf } from './code.js';

/** A pixel function that follows the steps, and the way to apply it. */
export type Shading = NonNullable<Job['shader']> & { apply(image: KilnImage): KilnImage };

const EXTENSIONS = { PNG: 'png', JPEG: 'jpg', WebP: 'webp', GIF: 'gif', BMP: 'bmp' };
const USUAL_QUALITY = 90;

const TEXTS = {
  Recipe: { write: recipeOf, file: () => 'recipe.json' },
  WGSL: { write: ({ shader }: Job) => shader?.text ?? '', file: ({ shader }: Job) => shader?.name ?? '' },
  Command: { write: commandOf, file: () => 'apply.sh' },
  TypeScript: { write: typeScriptOf, file: () => 'apply.ts' },
};

/** Saves the picture, and shows the work as a recipe, a command line or TypeScript. */
export function openExport(workspace: Workspace, shader?: Shading): void {
  const canAnimate = workspace.source.animation !== undefined && !shader;
  let format: keyof typeof EXTENSIONS = canAnimate ? 'GIF' : 'PNG';
  let quality = USUAL_QUALITY;
  let kind: keyof typeof TEXTS = shader ? 'WGSL' : 'Recipe';
  const job = (): Job => ({
    input: workspace.source.name,
    // To the command, braces in an output are fields.
    output: `${withoutExtension(workspace.source.name).replace(/[{}]/g, '')}-kiln.${EXTENSIONS[format]}`,
    steps: workspace.recipeSteps,
    isAnimated: canAnimate && format === 'GIF',
    quality: format === 'JPEG' || format === 'WebP' ? quality : undefined,
    shader,
  });

  const code = h('pre', { className: 'code', tabIndex: 0, role: 'region', ariaLabel: 'Code' });
  const summary = h('span', { className: 'hint' });
  const status = h('p', { role: 'status' });
  const formats = choice('Format', Object.keys(EXTENSIONS), (chosen) => {
    format = chosen as typeof format;
    show();
  });
  const qualities = slider('Quality', [1, 100], true, (chosen) => {
    quality = chosen ?? USUAL_QUALITY;
    show();
  });
  const labels = Object.keys(TEXTS).filter((it) => it !== (shader ? 'Recipe' : 'WGSL'));
  const kinds = segments<string>('Export as', Object.fromEntries(labels.map((it) => [it, it])), kind, (chosen) => {
    kind = chosen as typeof kind;
    show();
  });

  function show(): void {
    const now = job();
    const frames = now.isAnimated ? `, ${workspace.source.animation?.frameCount} frames` : '';
    formats.show(format);
    qualities.show(quality);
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
  const save = button(
    'Save picture',
    reporting('Saved.', () => savePicture(workspace, job(), shader)),
    'save',
    'primary',
  );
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
  openDialog('Export', picture, h('hr'), box('row', kinds, box('group', copy, download)), code, status);
}

async function savePicture({ source, result, runnable }: Workspace, job: Job, shader?: Shading): Promise<void> {
  if (job.isAnimated) return source.animation?.map((image) => image.apply(runnable)).save(job.output);
  await (shader ? shader.apply(result) : result).save(job.output, { quality: job.quality });
}
