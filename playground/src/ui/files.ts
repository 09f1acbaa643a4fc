import { h } from './dom.js';
import { withoutExtension } from './text.js';

/** Time for the browser to start on a download, before the bytes are let go. */
const DOWNLOAD_GRACE_MS = 60_000;

export function chooseFile(accept: string, chosen: (file: File) => void): void {
  choose({ accept }, ([file]) => chosen(file));
}

/** Several files, or all that are in a folder and those below it. */
export function chooseFiles(what: 'files' | 'folder', chosen: (files: File[]) => void): void {
  choose({ multiple: true, webkitdirectory: what === 'folder' }, chosen);
}

function choose(
  properties: Partial<Pick<HTMLInputElement, 'accept' | 'multiple' | 'webkitdirectory'>>,
  chosen: (files: File[]) => void,
): void {
  const input = h('input', { type: 'file', ...properties });
  input.onchange = () => void (input.files?.length && chosen([...input.files]));
  input.click();
}

/** `a.png`, or else the first of `a-2.png`, `a-3.png` and so on that is not taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  const stem = withoutExtension(name);
  let free = name;
  for (let count = 2; isTaken(free); count++) free = `${stem}-${count}${name.slice(stem.length)}`;
  return free;
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}

/** Takes files that are dropped or pasted anywhere on the page. */
export function receiveFiles(receive: (files: File[]) => void): void {
  const highlight = (on: boolean): boolean => document.body.classList.toggle('dropping', on);
  const take = (event: Event, data: DataTransfer | null): void => {
    highlight(false);
    if (!data?.files.length) return;
    event.preventDefault();
    receive([...data.files]);
  };
  addEventListener('dragover', (event) => {
    if (highlight(event.dataTransfer?.types.includes('Files') ?? false)) event.preventDefault();
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || highlight(false));
  addEventListener('drop', (event) => take(event, event.dataTransfer));
  addEventListener('paste', (event) => take(event, event.clipboardData));
}
