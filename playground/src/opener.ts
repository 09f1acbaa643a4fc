import { fingerprintOf } from './model/file-store.js';
import type { Keeper } from './model/keeper.js';
import { openRecipe, openTable, supply } from './model/opening.js';
import { SAMPLES } from './model/samples.js';
import type { Sources } from './model/sources.js';
import type { Workspace } from './model/workspace.js';
import { clearMessages, showError, showNote } from './ui/messages.js';
import { recall, remember } from './ui/storage.js';

/** What a file may ask of the tabs. */
interface Views {
  openShader(file: File): Promise<void>;
  /** Leaves a tab that does not show the picture. */
  showPicture(): void;
}

/** Sends each file to where its kind belongs. */
export class Opener {
  readonly #workspace: Workspace;
  readonly #sources: Sources;
  readonly #views: Views;

  constructor(workspace: Workspace, sources: Sources, views: Views) {
    [this.#workspace, this.#sources, this.#views] = [workspace, sources, views];
  }

  /** Recipes first, so that the files which come with one go to its steps. */
  async receive(files: readonly File[]): Promise<void> {
    clearMessages();
    const rank = (file: File): number => Number(kindOf(file) !== 'recipe');
    for (const file of files.toSorted((one, other) => rank(one) - rank(other))) await this.#open(file).catch(showError);
  }

  /** Opens what the page starts with. A named file changes a tab's work once, and after a reload the user's edits count. */
  async start(keeper: Keeper, named: File | undefined): Promise<void> {
    const kind = named && kindOf(named);
    if (named && (await isNewToTab(named))) {
      await (kind === 'picture' ? this.#startOn(named, keeper) : this.#open(named)).catch(showError);
    } else if (named && kind === 'table') await supply(this.#workspace, named, 'lut').catch(showError);
    await keeper.reopenPicture(kind === 'picture' ? named : undefined).catch(showError);
    if (!this.#workspace.hasPicture && !this.#sources.isOpening)
      await this.#sources.openSample(Object.keys(SAMPLES)[0]);
  }

  async #startOn(picture: File, keeper: Keeper): Promise<void> {
    const isOther = keeper.wasOnOtherThan(picture);
    await this.#sources.open(picture);
    if (!isOther || this.#workspace.steps.length === 0) return;
    this.#workspace.clear();
    showNote(`${picture.name} starts with no steps. Undo brings back those of the last picture.`);
  }

  async #open(file: File): Promise<void> {
    const [workspace, kind] = [this.#workspace, kindOf(file)];
    if (kind === 'shader') return this.#views.openShader(file);
    if (kind === 'recipe') await openRecipe(workspace, file);
    else if (kind === 'table') {
      if (!(await openTable(workspace, file))) showNote(`A step has ${file.name} already.`);
    } else if (await supply(workspace, file, 'image'))
      showNote(`${file.name} went to the step that was waiting for it.`);
    else await this.#sources.open(file);
    this.#views.showPicture();
  }
}

/** The file that was named to `kiln play`. A static site has none. */
export async function namedFile(): Promise<File | undefined> {
  const meta = document.querySelector<HTMLMetaElement>('meta[name="kiln-file"]');
  if (!meta) return undefined;
  const name = decodeURIComponent(meta.content);
  const response = await fetch('file');
  if (!response.ok) throw new Error(`cannot read ${name}: the server answered ${response.status}`);
  return new File([await response.blob()], name);
}

/** Whether this tab has yet to open the named file as it is now. */
async function isNewToTab(file: File): Promise<boolean> {
  const mark = `${file.name} ${await fingerprintOf(file)}`;
  const isNew = recall('named', 'tab') !== mark;
  remember('named', mark, 'tab');
  return isNew;
}

function kindOf({ name }: File): 'recipe' | 'shader' | 'table' | 'picture' {
  if (/\.jsonc?$/i.test(name)) return 'recipe';
  if (/\.wgsl$/i.test(name)) return 'shader';
  return /\.cube$/i.test(name) ? 'table' : 'picture';
}
