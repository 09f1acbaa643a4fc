import { showNote } from '../ui/messages.js';
import { type FileStore, fingerprintOf } from './file-store.js';
import { type InputMarks, type Inputs, readMarks } from './inputs.js';
import { SAMPLES } from './samples.js';
import type { Shelf, StoredForm } from './shelf.js';
import type { Sources } from './sources.js';
import { filesOfAll, withFilesRenamed } from './step-files.js';
import { type EditStep, newStep, OPERATIONS } from './steps.js';
import type { Workspace } from './workspace.js';

/** A sample's title, or a file's name, with its fingerprint once the store has been given it. */
type PictureMark = { readonly sample?: string; readonly name?: string; readonly fingerprint?: string };

/** All that the user has made in the Edit tab, as it is stored. */
export interface EditWork {
  readonly steps: readonly EditStep[];
  readonly inputs?: InputMarks;
  readonly picture?: PictureMark;
}

export const STORED_EDIT: StoredForm<EditWork> = {
  kind: 'steps',
  read(stored) {
    const { steps, inputs, picture } = stored as EditWork;
    return { steps: readSteps(steps), inputs: readMarks(inputs), picture };
  },
  readOriginal: (text) => ({ steps: readSteps(JSON.parse(text)) }),
};

function readSteps(stored: readonly EditStep[]): EditStep[] {
  return stored
    .filter(({ op }) => OPERATIONS.has(op))
    .map(({ op, values, enabled, isStarter }) => ({ ...newStep(op, { ...values }, enabled), isStarter }));
}

/** Stored steps, once the files that they name are open again. */
export async function reopenSteps(work: EditWork, inputs: Inputs): Promise<EditStep[]> {
  const names = await inputs.reopen(work.inputs);
  return work.steps.map((step) => withFilesRenamed(step, names));
}

/** Stores the Edit tab's work at every change, and brings its picture back. */
export class Keeper {
  readonly #shelf: Shelf<EditWork>;
  readonly #workspace: Workspace;
  readonly #sources: Sources;
  readonly #pictures: FileStore;
  #picture: PictureMark | undefined;
  /** The work as it was last stored. Merely opening it is no change, and must not make a draft. */
  #stored: string;

  constructor(shelf: Shelf<EditWork>, workspace: Workspace, sources: Sources, pictures: FileStore) {
    [this.#shelf, this.#workspace, this.#sources, this.#pictures] = [shelf, workspace, sources, pictures];
    this.#picture = shelf.found?.picture;
    this.#stored = JSON.stringify(this.#work);
    shelf.hold(this.#work);
    workspace.replacing.listen(() => shelf.startDraft());
    workspace.stepsChanged.listen(() => this.#store());
    sources.opened.listen(() => void this.#follow(sources.origin));
  }

  /** Whether the steps were made on a picture that is known, and is not this one. */
  wasOnOtherThan({ name }: File): boolean {
    return this.#picture !== undefined && this.#picture.name !== name;
  }

  /** Opens the picture that the steps were made on. `named` stands in for it where the store has lost it. */
  async reopenPicture(named?: File): Promise<void> {
    const { sample, name, fingerprint } = this.#picture ?? {};
    const kept = name && fingerprint ? await this.#pictures.find(fingerprint, name) : undefined;
    // The user may have been quicker.
    if (this.#workspace.hasPicture || this.#sources.isOpening) return;
    if (sample && Object.hasOwn(SAMPLES, sample)) return this.#sources.openSample(sample);
    const file = kept ?? named;
    if (name && name !== file?.name)
      showNote(`The browser has not kept ${name}, so open it again. Your steps are here.`);
    if (file) await this.#sources.open(file);
  }

  get #work(): EditWork {
    const { history, inputs } = this.#workspace;
    const names = filesOfAll(history.present).map(({ name }) => name);
    return { steps: history.present, inputs: inputs.marksOf(names), picture: this.#picture };
  }

  async #follow(origin: File | string | undefined): Promise<void> {
    if (origin instanceof File) {
      if (this.#picture?.name !== origin.name) this.#mark({ name: origin.name });
      const fingerprint = await fingerprintOf(origin);
      await this.#pictures.keep(fingerprint, origin);
      if (this.#sources.origin === origin) this.#mark({ name: origin.name, fingerprint });
    } else this.#mark(origin === undefined ? undefined : { sample: origin });
  }

  #mark(picture: PictureMark | undefined): void {
    this.#picture = picture;
    this.#store();
  }

  #store(): void {
    const work = this.#work;
    const text = JSON.stringify(work);
    if (text === this.#stored) return;
    this.#stored = text;
    const isUntouched = work.steps.length > 0 && work.steps.every(({ isStarter }) => isStarter);
    if (isUntouched && !this.#workspace.history.canUndo) this.#shelf.hold(work);
    else this.#shelf.keep(work);
  }
}
