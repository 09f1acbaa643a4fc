import { box, button, h, iconButton } from '../ui/dom.js';
import { chooseFile } from '../ui/files.js';
import { type Change, type Control, field } from './control.js';

/** Any CSS colour as text, beside a picker and any eyedropper. */
export function color(label: string, change: Change<string | undefined>, dropper?: HTMLElement): Control {
  const text = h('input', { type: 'text', spellcheck: false, placeholder: 'none' });
  const picker = h('input', { type: 'color', ariaLabel: `${label} picker`, oninput: () => change(picker.value) });
  text.onchange = () => change(text.value.trim() || undefined);
  return {
    element: field(label, text, box('pickers', picker, dropper)),
    show(value) {
      text.value = String(value ?? '');
      picker.value = hexOf(text.value);
    },
  };
}

function hexOf(color: string): string {
  const pen = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = color;
  return String(pen.fillStyle).startsWith('#') ? String(pen.fillStyle) : '#000000';
}

/** What is no number is passed on as text, so that Kiln's error can show it. */
function numbersIn(line: string): unknown[] {
  return (line.match(/[^\s,]+/g) ?? []).map((it) => (Number.isNaN(+it) ? it : +it));
}

/** Numbers on one line. */
export function list(label: string, change: Change): Control {
  const text = h('input', { type: 'text', spellcheck: false, onchange: () => change(numbersIn(text.value)) });
  let shown: unknown;
  return {
    element: field(label, text),
    show(value) {
      if (value !== shown && Array.isArray(value)) text.value = value.join(' ');
      shown = value;
    },
  };
}

/** Rows of numbers, a line each. */
export function matrix(label: string, change: Change): Control {
  const area = h('textarea', { spellcheck: false, wrap: 'off' });
  area.onchange = () =>
    change(
      area.value
        .split('\n')
        .map(numbersIn)
        .filter((row) => row.length > 0),
    );
  let shown: unknown;
  return {
    element: field(label, area),
    show(value) {
      // After a refusal the value is the same, and the user's text stays to be put right.
      if (value === shown || !Array.isArray(value)) return;
      shown = value;
      const rows = (value as number[][]).map((row) => row.map(String));
      const width = Math.max(...rows.flat().map((it) => it.length));
      area.value = rows.map((row) => row.map((it) => it.padStart(width)).join('  ')).join('\n');
      area.rows = Math.min(rows.length, 9);
    },
  };
}

/** A list in JSON, shown an item to a line. What does not parse is passed on as text, so that Kiln's error can show it. */
export function json(label: string, change: Change): Control {
  const area = h('textarea', { spellcheck: false, wrap: 'off', rows: 6 });
  area.onchange = () => {
    let value: unknown = area.value;
    try {
      value = JSON.parse(area.value);
    } catch {}
    change(value);
  };
  let shown: unknown;
  return {
    element: field(label, area),
    show(value) {
      if (value !== shown && Array.isArray(value))
        area.value = `[\n${value.map((it) => ` ${JSON.stringify(it)}`).join(',\n')}\n]`;
      shown = value;
    },
  };
}

/** An optional file can be taken away again. */
export function file(label: string, accept: string, isOptional: boolean, change: Change<File | undefined>): Control {
  const chooser = button('', () => chooseFile(accept, change), 'open');
  const clear = iconButton(`Clear ${label}`, () => change(undefined), 'close');
  return {
    element: field(label, chooser, ...(isOptional ? [clear] : [])),
    show(name) {
      chooser.lastElementChild?.replaceChildren(String(name ?? 'Choose…'));
      clear.disabled = name === undefined;
    },
  };
}
