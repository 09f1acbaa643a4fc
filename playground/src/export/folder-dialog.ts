import type { KilnEngine } from 'kiln-gpu';
import { box, button, h, noteList, openDialog } from '../ui/dom.js';
import { chooseFiles, download } from '../ui/files.js';
import { messageOf } from '../ui/text.js';
import { encodingForm } from './encoding.js';
import { visibleFiles, zipEdited } from './folder.js';
import type { Snapshot } from './snapshot.js';

/** Does to many photos what was done to the one on show, and saves them as a zip file. */
export function openFolderExport(kiln: KilnEngine, { apply, notes }: Snapshot): void {
  const encoding = encodingForm('JPEG', false);
  const progress = h('progress', { ariaLabel: 'Progress' });
  const status = h('p', { className: 'hint', role: 'status' });
  const passedOver = noteList('Passed over');
  let stop = new AbortController();

  async function run(chosen: readonly File[]): Promise<string> {
    const files = visibleFiles(chosen);
    stop = new AbortController();
    passedOver.replaceChildren();
    const { zip, count } = await zipEdited(files, {
      kiln,
      apply,
      encoding: encoding.read(),
      signal: stop.signal,
      onStart(path, finished) {
        Object.assign(progress, { max: files.length, value: finished });
        status.textContent = `${finished + 1} of ${files.length}: ${path}`;
      },
      onPassedOver: (path, reason) => passedOver.append(h('li', {}, h('b', {}, path), ` was passed over: ${reason}`)),
    });
    if (count === 0) return 'There was no photo to save.';
    const name = `${files[0].webkitRelativePath.split('/')[0] || 'photos'}-kiln.zip`;
    download(name, zip);
    return `Saved ${count} of ${files.length} in ${name}.`;
  }

  async function start(files: readonly File[]): Promise<void> {
    showRunning(true);
    cancel.focus();
    const failed = (error: unknown): string =>
      stop.signal.aborted ? 'Cancelled. Nothing was saved.' : messageOf(error);
    status.textContent = await run(files).catch(failed);
    showRunning(false);
    folder.focus();
  }

  function showRunning(isRunning: boolean): void {
    choices.hidden = encoding.element.inert = isRunning;
    running.hidden = !isRunning;
  }

  const folder = button('Choose a folder', () => chooseFiles('folder', start), 'open', 'primary');
  const photos = button('Choose photos', () => chooseFiles('files', start), 'open');
  const cancel = button('Cancel', () => stop.abort());
  const [choices, running] = [box('actions', photos, folder), box('actions', progress, cancel)];
  showRunning(false);
  folder.autofocus = true;
  const dialog = openDialog(
    'Export many photos',
    h(
      'p',
      { className: 'hint' },
      'Each gets the same steps, at its full size. They are saved together, as a zip file.',
    ),
    noteList('Notes', notes),
    encoding.element,
    choices,
    running,
    status,
    passedOver,
  );
  dialog.addEventListener('close', () => stop.abort());
}
