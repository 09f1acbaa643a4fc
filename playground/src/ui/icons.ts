/** Strokes on a grid of 16. */
const PATHS = {
  open: 'M2 12.5v-9h4l1.5 2H14v7z',
  camera: 'M2 5h2.5L6 3h4l1.5 2H14v8H2zM8 6.7a2 2 0 1 0 0 4a2 2 0 1 0 0-4',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7',
  redo: 'm10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3',
  save: 'M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  close: 'm4 4 8 8M12 4l-8 8',
  up: 'M8 12.5v-9M4.5 7 8 3.5 11.5 7',
  down: 'M8 3.5v9M4.5 9 8 12.5 11.5 9',
  unfolded: 'm4.5 6.5 3.5 3.5 3.5-3.5',
  place: 'M4.5 1.5v10h10M1.5 4.5h10v10',
  eyedropper: 'm7.5 4.5 4 4M8.5 5.5l-5.5 5.5-.5 2.5 2.5-.5 5.5-5.5M9 5l2-2a1.4 1.4 0 0 1 2 2l-2 2',
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10M10.5 3v10',
  split: 'M8 1.5v13M5.5 3.5H2v9h3.5M10.5 3.5H14v9h-3.5',
  again: 'M13 8a5 5 0 1 1-1.5-3.5L13 6M13 2.5V6H9.5',
  clock: 'M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11M8 5v3.2l2 1.3',
  theme: 'M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11v11M10 3.5v9M12 5v6',
};

export type IconName = keyof typeof PATHS;

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string | number>>,
  ...children: Node[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function icon(name: IconName): SVGSVGElement {
  return svg('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: PATHS[name] }));
}
