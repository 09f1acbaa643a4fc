import type { EditWork } from '../model/keeper.js';
import type { Draft } from '../model/shelf.js';
import type { ShaderWork } from '../shader/shader-work.js';
import { box, button, h, openDialog } from './dom.js';
import { showError, showNote } from './messages.js';
import { titleOf } from './text.js';

interface Actions {
  takeSteps(work: EditWork): void;
  takeShader(work: ShaderWork): void;
  forgetFiles(): Promise<unknown>;
}

/** The steps and shaders of every tab and visit, to take one back. */
export function openEarlierWork(
  steps: readonly Draft<EditWork>[],
  shaders: readonly Draft<ShaderWork>[],
  { takeSteps, takeShader, forgetFiles }: Actions,
): void {
  const section = <Work>(
    title: string,
    drafts: readonly Draft<Work>[],
    summaryOf: (work: Work) => string,
    choose: (work: Work) => void,
  ): HTMLElement => {
    const entries = distinct(drafts).flatMap(({ savedAt, work }) => {
      const onclick = (): void => {
        dialog.close();
        choose(work);
      };
      const summary = summaryOf(work);
      const time = h('span', { className: 'hint' }, timeOf(savedAt));
      return summary ? h('button', { type: 'button', className: 'plain', onclick }, h('span', {}, summary), time) : [];
    });
    const none = entries.length === 0 && h('p', { className: 'hint' }, 'None yet.');
    return h('section', { ariaLabel: title }, h('h3', {}, title), ...entries, none);
  };
  const forget = (): void => {
    dialog.close();
    forgetFiles().then(() => showNote('The browser has forgotten your files. Your steps and shaders stay.'), showError);
  };
  const dialog = openDialog(
    'Earlier work',
    box(
      'drafts',
      section('Steps', steps, (work) => work.steps.map(({ op }) => titleOf(op)).join(', '), takeSteps),
      section('Shaders', shaders, ({ text }) => text.trim().replace(/\s+/g, ' ').slice(0, 200), takeShader),
    ),
    h('hr'),
    box(
      'row',
      h('span', { className: 'hint' }, 'The browser also keeps copies of the files that you opened last.'),
      button('Forget files', forget),
    ),
  );
}

/** The first of each set of equal drafts. A step's id is new at each reading, and the picture is not taken back, so neither counts. */
function distinct<Work>(drafts: readonly Draft<Work>[]): Draft<Work>[] {
  const counted = (key: string, value: unknown): unknown => (key === 'id' || key === 'picture' ? undefined : value);
  const texts = drafts.map(({ work }) => JSON.stringify(work, counted));
  return drafts.filter((_, i) => texts.indexOf(texts[i]) === i);
}

function timeOf(savedAt: number): string {
  return savedAt ? new Date(savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }) : '';
}
