import { box, h, iconButton } from './dom.js';
import { messageOf } from './text.js';

const NOTE_MS = 8000;
const MOST_SHOWN = 3;

export const messageArea = box('messages');

/** Stays until it is dismissed, or until the user opens something else. */
export function showError(error: unknown): void {
  show(messageOf(error), 'alert');
}

export function showNote(text: string): void {
  const message = show(text, 'status');
  setTimeout(() => message.remove(), NOTE_MS);
}

export function clearMessages(): void {
  messageArea.replaceChildren();
}

function show(text: string, role: 'alert' | 'status'): Element {
  // A fault that comes back with every frame is shown once.
  const shown = [...messageArea.children].find((it) => it.textContent === text);
  if (shown) return shown;
  const dismiss = iconButton('Dismiss', () => message.remove(), 'close');
  const message = h('div', { className: 'message', role }, h('p', {}, text), dismiss);
  messageArea.replaceChildren(...[...messageArea.children, message].slice(-MOST_SHOWN));
  return message;
}
