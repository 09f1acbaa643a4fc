import type { Step } from 'kiln-gpu';
import type { Workspace } from '../../model/workspace.js';
import { box, button, h, onKeys } from '../../ui/dom.js';
import type { Viewer } from '../../view/viewer.js';
import type { Tool, ToolActions } from './tool.js';

/** Runs one tool at a time: its figure on the picture, and its bar under that. */
export class Placing {
  readonly element = h('div', { className: 'toolbar placing', role: 'group', ariaLabel: 'Tool', hidden: true });
  readonly #viewer: Viewer;
  readonly #hint = h('p', { className: 'hint' });
  readonly #refusal = h('p', { className: 'problem', role: 'alert' });
  readonly #options = box('group');
  #current: { tool: Tool; trigger: HTMLElement; actions: ToolActions } | undefined;

  constructor(workspace: Workspace, viewer: Viewer) {
    this.#viewer = viewer;
    const done = button('Done', () => this.finish(), undefined, 'primary');
    this.element.append(this.#hint, this.#options, done);
    // Over the picture, since a bar that grew would move the picture under the pointer.
    viewer.element.append(this.#refusal);
    onKeys(viewer.element, { Enter: () => this.finish() });
    addEventListener('keydown', ({ key }) => {
      if (key === 'Escape' && !document.querySelector('dialog[open], :popover-open')) this.finish();
    });
    workspace.stepsChanged.listen(() => this.#show());
  }

  /** The steps to show, where they are not the user's own. */
  get backdrop(): Step[] | undefined {
    // A card is built afresh when its step's input changes size.
    if (this.#current?.trigger.isConnected === false) this.finish();
    return this.#current?.tool.backdrop();
  }

  /** `trigger` is the button that stands for the tool. It is pressed meanwhile, and gets the focus back. */
  start(tool: Tool, trigger: HTMLElement): void {
    this.finish();
    const actions: ToolActions = {
      set: (changes) => {
        const reason = tool.step.set(changes);
        this.#refusal.textContent = reason ?? '';
        return reason === undefined;
      },
      redraw: () => this.#show(),
      finish: () => void (this.#current?.tool === tool && this.finish()),
    };
    this.#current = { tool, trigger, actions };
    trigger.ariaPressed = 'true';
    this.#hint.textContent = tool.hint;
    this.#options.replaceChildren(tool.options?.(actions) ?? '');
    this.#show();
    this.#viewer.overlay.focus();
  }

  toggle(tool: Tool, trigger: HTMLElement): void {
    if (this.#current?.trigger === trigger) this.finish();
    else this.start(tool, trigger);
  }

  finish(): void {
    if (!this.#current) return;
    const { trigger } = this.#current;
    const hadFocus = [this.element, this.#viewer.element].some((it) => it.contains(document.activeElement));
    this.#current = undefined;
    trigger.ariaPressed = 'false';
    this.#show();
    if (hadFocus) trigger.focus({ preventScroll: true });
  }

  #show(): void {
    const current = this.#current;
    if (current && !current.tool.step.isOn) {
      this.finish();
      return;
    }
    this.element.hidden = !current;
    this.#refusal.textContent = '';
    this.#viewer.showFigure(current?.tool.figure(current.actions));
  }
}
