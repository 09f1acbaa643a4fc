import { showNote } from '../ui/messages.js';
import { attempt } from '../ui/storage.js';

const MOST_DRAFTS = 30;

export interface Draft<Work> {
  /** In milliseconds since 1970, or 0 where it is not known. */
  readonly savedAt: number;
  readonly work: Work;
}

/** How one kind of work is read back. Both functions may throw. */
export interface StoredForm<Work> {
  readonly kind: 'steps' | 'shader';
  read(stored: unknown): Work;
  /** The text under `kiln-<kind>`, where the first release kept its one copy. That is never written or removed. */
  readOriginal(text: string): Work;
}

/**
 * Keeps work in the browser. A tab finds its own again after a reload, in session storage. It also writes a draft of its
 * own to local storage, so no tab overwrites another's, and a new tab starts from the latest.
 */
export class Shelf<Work> {
  /** What this tab starts with, if anything was stored. */
  readonly found: Work | undefined;
  readonly #form: StoredForm<Work>;
  readonly #key: string;
  #draftKey = '';
  #hasWarned = false;

  constructor(form: StoredForm<Work>) {
    this.#form = form;
    this.#key = `kiln-${form.kind}`;
    const own = attempt(() => JSON.parse(sessionStorage.getItem(this.#key) ?? ''));
    // A duplicated tab inherits the session, and must not write to the same draft.
    const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (own?.draftKey && navigation?.type === 'reload') this.#draftKey = own.draftKey;
    else this.startDraft();
    this.found = attempt(() => form.read(own.work)) ?? this.drafts[0]?.work;
  }

  /** Those of every tab and visit, the latest first. */
  get drafts(): Draft<Work>[] {
    const original = attempt(() => localStorage.getItem(this.#key));
    return [
      ...this.#stored().map(({ savedAt, work }) => attempt(() => ({ savedAt, work: this.#form.read(work) }))),
      original ? attempt(() => ({ savedAt: 0, work: this.#form.readOriginal(original) })) : undefined,
    ].filter((draft) => draft !== undefined);
  }

  /** Leaves the last draft as it is. Call it before the work is replaced as a whole. */
  startDraft(): void {
    this.#draftKey = `${this.#key}:${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;
  }

  /** Stores work for a reload only, as suits what the user has not made. */
  hold(work: Work): void {
    this.#write(() => sessionStorage.setItem(this.#key, JSON.stringify({ draftKey: this.#draftKey, work })));
  }

  keep(work: Work): void {
    this.hold(work);
    this.#write(() => {
      if (localStorage.getItem(this.#draftKey) === null) {
        for (const { key } of this.#stored().slice(MOST_DRAFTS - 1)) localStorage.removeItem(key);
      }
      localStorage.setItem(this.#draftKey, JSON.stringify({ savedAt: Date.now(), work }));
    });
  }

  #stored(): (Draft<unknown> & { key: string })[] {
    return (attempt(() => Object.entries(localStorage)) ?? [])
      .filter(([key]) => key.startsWith(`${this.#key}:`))
      .map(([key, text]) => ({ savedAt: 0, ...attempt(() => JSON.parse(text)), key }))
      .sort((one, other) => other.savedAt - one.savedAt);
  }

  #write(action: () => void): void {
    try {
      action();
    } catch {
      if (!this.#hasWarned) showNote('The browser will not store your work, so export it before you leave.');
      this.#hasWarned = true;
    }
  }
}
