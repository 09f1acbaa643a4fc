import { button, h, panel } from '../../ui/dom.js';
import type { Editor } from '../forms/fields.js';
import { setLook } from '../looks/looks.js';
import { openLooks } from '../looks/looks-dialog.js';
import { StepList } from './step-list.js';

/** The workspace's steps, under the buttons that add to them and clear them. */
export class StepsPanel {
  readonly element: HTMLElement;
  readonly list: StepList;

  constructor(editor: Editor) {
    const { workspace } = editor;
    this.list = new StepList(editor, workspace);
    const clear = button('Clear', () => workspace.clear(), undefined, 'plain');
    const looks = button('Looks', () => this.#chooseLook(editor));
    const hint = h(
      'p',
      { className: 'hint' },
      'No steps yet. Add one, start from a look, or drop a recipe on the page.',
    );
    // A change to one step can make another stop, which may be far down the list.
    const skipped = button('', () => this.#showSkipped(), undefined, 'skipped');
    this.element = panel('Steps', [clear, looks, this.list.addButton], skipped, this.list.element, hint);
    this.element.classList.add('grows');
    const show = (): void => {
      const { steps } = workspace;
      const count = steps.filter(({ problem }) => problem).length;
      this.list.show();
      hint.hidden = steps.length > 0;
      clear.hidden = steps.length === 0;
      skipped.hidden = count === 0;
      skipped.textContent = count === 1 ? 'Show the step that cannot run' : `Show the ${count} steps that cannot run`;
    };
    workspace.stepsChanged.listen(show);
    show();
  }

  #chooseLook({ workspace, placing }: Editor): void {
    openLooks(workspace, (look) => {
      placing.finish();
      setLook(workspace, look);
      // Folded, the look's steps can be seen at a glance.
      const added = this.list.cards.slice(workspace.steps.length - look.length);
      for (const card of added) card.setOpen(false);
      added.at(-1)?.element.scrollIntoView({ block: 'nearest' });
    });
  }

  #showSkipped(): void {
    this.element.querySelector('.step:has(> .problem:not(:empty))')?.scrollIntoView({ block: 'start' });
  }
}
