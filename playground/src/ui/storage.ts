// Small settings. Without its storage the playground works, and forgets.

type Key = 'theme' | 'named';
type Scope = 'browser' | 'tab';

/** A browser may refuse a page its storage, and what is stored may be damaged. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function storageOf(scope: Scope): Storage {
  return scope === 'tab' ? sessionStorage : localStorage;
}

export function recall(key: Key, scope: Scope = 'browser'): string | undefined {
  return attempt(() => storageOf(scope).getItem(`kiln-${key}`)) ?? undefined;
}

export function remember(key: Key, text: string, scope: Scope = 'browser'): void {
  attempt(() => storageOf(scope).setItem(`kiln-${key}`, text));
}
