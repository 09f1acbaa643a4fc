import type { KilnImage, Step } from 'kiln-gpu';
import { runnableOf } from '../../model/checking.js';
import type { Workspace } from '../../model/workspace.js';
import { box, h, openDialog } from '../../ui/dom.js';
import { showError } from '../../ui/messages.js';
import { LOOKS, lookAmong } from './looks.js';

const THUMBNAIL = { width: 360, height: 240 };
const HINT = 'A look adds steps after yours, for you to change. Another look takes its place until you do.';

/** Offers each look, shown on the user's own picture. */
export function openLooks(workspace: Workspace, choose: (look: readonly Step[]) => void): void {
  const current = lookAmong(workspace.history.present);
  const tiles = Object.entries({ None: [], ...LOOKS }).map(([name, look]) => {
    const canvas = h('canvas', THUMBNAIL);
    const onclick = (): void => {
      dialog.close();
      choose(look);
    };
    const isCurrent = name === (current?.name ?? 'None');
    const properties = { onclick, ariaPressed: String(isCurrent), autofocus: isCurrent };
    return { look, canvas, element: h('button', properties, canvas, h('span', {}, name)) };
  });
  const grid = box('looks', ...tiles.map(({ element }) => element));
  const dialog = openDialog('Looks', grid, h('p', { className: 'hint' }, HINT));

  const paint = async (): Promise<void> => {
    const small = await thumbnailWithout(workspace, current?.ids);
    for (const { look, canvas } of tiles) if (dialog.open) await small.apply(look).draw(canvas);
  };
  paint().catch(showError);
}

/** As pixels, so that the user's steps run once for all the looks. */
async function thumbnailWithout(workspace: Workspace, ids: readonly number[] = []): Promise<KilnImage> {
  const steps = runnableOf(workspace.steps.filter(({ step }) => !ids.includes(step.id)));
  const full = workspace.source.image.apply(steps);
  const scale = Math.max(THUMBNAIL.width / full.width, THUMBNAIL.height / full.height);
  const picture = workspace.previewOfSteps(steps, scale) ?? full;
  return workspace.kiln.fromPixels(await picture.resize({ ...THUMBNAIL, filter: 'bilinear' }).pixels());
}
