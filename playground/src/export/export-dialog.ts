import { segments } from '../controls/control.js';
import type { Workspace } from '../model/workspace.js';
import { box, button, h, noteList, openDialog } from '../ui/dom.js';
import { download } from '../ui/files.js';
import { showNote } from '../ui/messages.js';
import { formatSize, messageOf } from '../ui/text.js';
import { commandOf, type Job, recipeOf, typeScriptOf } from './code.js';
import { encodingForm, isVideoFormat } from './encoding.js';
import { openFolderExport } from './folder-dialog.js';
import { type Shading, Snapshot, type Watching } from './snapshot.js';

const TEXTS = {
  Recipe: { write: recipeOf, file: () => 'recipe.json' },
  WGSL: { write: ({ shader }: Job) => shader?.text ?? '', file: ({ shader }: Job) => shader?.name ?? '' },
  Command: { write: commandOf, file: () => 'apply.sh' },
  TypeScript: { write: typeScriptOf, file: () => 'apply.ts' },
};

/** Saves the picture or the video, and shows the work as a recipe, a command line or TypeScript. */
export function openExport(workspace: Workspace, shading?: Shading): void {
  if (!workspace.hasPicture) {
    showNote('There is nothing to export until a picture has opened.');
    return;
  }
  workspace.pauseWanted.emit();
  const snapshot = new Snapshot(workspace, shading);
  const { animation, video, frame } = snapshot.source;
  const encoding = encodingForm(video ? 'MP4' : animation ? 'GIF' : 'PNG', frame !== undefined, show);
  const job = (): Job => snapshot.jobFor(encoding.read());
  let kind: keyof typeof TEXTS = shading ? 'WGSL' : 'Recipe';

  const code = h('pre', { className: 'code', tabIndex: 0, role: 'region', ariaLabel: 'Code' });
  const summary = h('span', { className: 'hint' });
  const status = h('p', { role: 'status' });
  const labels = Object.keys(TEXTS).filter((it) => it !== (shading ? 'Recipe' : 'WGSL'));
  const kinds = segments<string>('Export as', Object.fromEntries(labels.map((it) => [it, it])), kind, (chosen) => {
    kind = chosen as typeof kind;
    show();
  });

  function show(): void {
    const now = job();
    const frames = now.isAnimated ? `, ${(video ?? animation)?.frameCount} frames` : '';
    const place = now.frame ? `, frame ${now.frame.index + 1}` : '';
    saveLabel.textContent = isVideoFormat(encoding.read().format) ? 'Save video' : 'Save picture';
    summary.textContent = `${now.output}: ${formatSize(snapshot.result)}${frames}${place}`;
    code.textContent = TEXTS[kind].write(now);
    files.hidden = kind !== 'Command' && kind !== 'TypeScript';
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
  const saving = (action: () => unknown): (() => void) => reporting('Saved.', action);
  // Closing the dialog stops a long export.
  const stop = new AbortController();
  const watching: Watching = {
    signal: stop.signal,
    onProgress: ({ finished, total }) => (status.textContent = `Frame ${finished} of ${total}…`),
  };
  async function saveOnce(): Promise<void> {
    save.disabled = true;
    await snapshot.save(encoding.read(), watching).finally(() => (save.disabled = false));
  }
  function exportFolder(): void {
    dialog.close();
    openFolderExport(workspace.kiln, snapshot);
  }
  const save = button('Save picture', saving(saveOnce), 'save', 'primary');
  const saveLabel = save.lastChild as ChildNode;
  const copyText = reporting('Copied.', () => navigator.clipboard.writeText(code.textContent));
  const saveText = saving(() => download(TEXTS[kind].file(job()), code.textContent));
  const files = box(
    'files',
    h('span', { className: 'hint' }, 'Run it in a folder that has these. Save any that you lack, such as a sample:'),
    ...Array.from(snapshot.files, ([name, read]) => {
      const saveFile = saving(async () => download(name, await read()));
      return button(name, saveFile, 'save');
    }),
  );

  show();
  save.autofocus = true;
  const dialog = openDialog(
    'Export',
    noteList('Notes', snapshot.notes),
    encoding.element,
    box('row', summary, box('actions', button('Many photos…', exportFolder, 'open'), save)),
    h('hr'),
    box('row', kinds, box('group', button('Copy', copyText, 'copy'), button('Download', saveText, 'save'))),
    code,
    files,
    status,
  );
  dialog.addEventListener('close', () => stop.abort());
}
