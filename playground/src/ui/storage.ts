// A browser may refuse a page its storage. The playground then works, and forgets.

type Key = 'steps' | 'shader' | 'theme';

export function recall(key: Key): string | undefined {
  try {
    return localStorage.getItem(`kiln-${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: Key, text: string): void {
  try {
    localStorage.setItem(`kiln-${key}`, text);
  } catch {}
}
