import { iconButton } from './dom.js';
import { recall, remember } from './storage.js';

/** The page follows the system until this is pressed. */
export function themeButton(): HTMLButtonElement {
  const { style } = document.documentElement;
  style.colorScheme = recall('theme') ?? '';
  const toggle = (): void => {
    const isDark = style.colorScheme
      ? style.colorScheme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    style.colorScheme = isDark ? 'light' : 'dark';
    remember('theme', style.colorScheme);
  };
  return iconButton('Switch between light and dark', toggle, 'theme');
}

/** Where it does, nothing plays until the user starts it. */
export function prefersStillness(): boolean {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}
