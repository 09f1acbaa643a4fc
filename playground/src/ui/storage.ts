// Small settings. A browser may refuse a page its storage, and the playground then works, and forgets.

type Key = 'theme' | 'named';
type Scope = 'browser' | 'tab';

function storageOf(scope: Scope): Storage {
  return scope === 'tab' ? sessionStorage : localStorage;
}

export function recall(key: Key, scope: Scope = 'browser'): string | undefined {
  try {
    return storageOf(scope).getItem(`kiln-${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: Key, text: string, scope: Scope = 'browser'): void {
  try {
    storageOf(scope).setItem(`kiln-${key}`, text);
  } catch {}
}
