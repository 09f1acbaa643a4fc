import { type IconName, icon } from './icons.js';

export type Child = Node | string | false | undefined;

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML' | 'style'>
>;

/** Makes an element. Strings become text nodes, and nothing in the playground is ever parsed as markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return h('div', { className }, ...children);
}

export function button(label: string, onclick: () => void, picture?: IconName, className = ''): HTMLButtonElement {
  return h('button', { type: 'button', className, onclick }, picture && icon(picture), h('span', {}, label));
}

export function iconButton(label: string, onclick: () => void, picture: IconName): HTMLButtonElement {
  return h('button', { type: 'button', className: 'plain', ariaLabel: label, title: label, onclick }, icon(picture));
}

/** One button that plays and pauses. */
export function playButton(toggle: () => void): { element: HTMLButtonElement; show(playing: boolean): void } {
  const element = iconButton('Play', toggle, 'play');
  const show = (playing: boolean): void => {
    const label = playing ? 'Pause' : 'Play';
    if (element.title === label) return;
    Object.assign(element, { title: label, ariaLabel: label }).replaceChildren(icon(playing ? 'pause' : 'play'));
  };
  return { element, show };
}

/** A list that runs a command, and then shows its label again. */
export function menu(label: string, items: readonly string[], choose: (item: string) => void): HTMLSelectElement {
  const heading = h('option', { value: '', disabled: true, selected: true, hidden: true }, label);
  const select = h('select', { ariaLabel: label, className: 'menu' }, heading, ...items.map((it) => new Option(it)));
  select.onchange = () => {
    choose(select.value);
    select.value = '';
  };
  // On a closed list these keys would choose an item at once, and so run its command unseen.
  select.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^(Arrow.+|Page.+|Home|End|\S)$/.test(event.key)) return;
    event.preventDefault();
    select.showPicker?.();
  };
  return select;
}

/** A titled part of a sidebar. */
export function panel(title: string, extras: Child[], ...content: Child[]): HTMLElement {
  const header = h('header', {}, h('h2', {}, title), ...extras);
  return h('section', { className: 'panel', ariaLabel: title }, header, ...content);
}

/** Warnings in a dialog. It takes no room while it is empty. */
export function noteList(label: string, notes: readonly string[] = []): HTMLElement {
  return h('ul', { className: 'notes', ariaLabel: label }, ...notes.map((note) => h('li', {}, note)));
}

/** A modal dialog, which Escape or a click outside closes, and which then leaves the page. */
export function openDialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = iconButton('Close', () => dialog.close(), 'close');
  const dialog = h('dialog', { ariaLabel: title }, panel(title, [close], ...content));
  dialog.onclose = () => dialog.remove();
  dialog.onpointerdown = ({ target }) => void (target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export interface Drag {
  move(event: PointerEvent): void;
  /** Not called where the pointer is taken away, as by a second finger. */
  drop?(event: PointerEvent): void;
}

/** Calls `start` when a pointer goes down on `target`. What that gives follows the pointer until it is let go. */
export function onDrag(target: HTMLElement, start: (event: PointerEvent) => Drag): void {
  let drag: Drag | undefined;
  target.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    event.stopPropagation();
    target.setPointerCapture(event.pointerId);
    drag = start(event);
  });
  const isHeld = (event: PointerEvent): boolean => event.isPrimary && target.hasPointerCapture(event.pointerId);
  target.addEventListener('pointermove', (event) => isHeld(event) && drag?.move(event));
  target.addEventListener('pointerup', (event) => isHeld(event) && drag?.drop?.(event));
}

/** Keys that are pressed with Ctrl, Alt or Command are left to the page and the browser. */
export function onKeys(target: HTMLElement, actions: Readonly<Record<string, () => void>>): void {
  target.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  });
}

let lastId = 0;

export function uniqueId(): string {
  return `kiln-${++lastId}`;
}
