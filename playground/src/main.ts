import { EditTab } from './edit/edit-tab.js';
import { deviceChanged, startEngine } from './engine.js';
import { FileStore } from './model/file-store.js';
import { Inputs } from './model/inputs.js';
import { Keeper, reopenSteps, STORED_EDIT } from './model/keeper.js';
import { Shelf } from './model/shelf.js';
import { Sources } from './model/sources.js';
import { STARTER_STEPS } from './model/steps.js';
import { Workspace } from './model/workspace.js';
import { namedFile, Opener } from './opener.js';
import { SceneTab } from './scene/scene-tab.js';
import { ShaderTab } from './shader/shader-tab.js';
import { reopenShader, STORED_SHADER } from './shader/shader-work.js';
import { box, h, iconButton } from './ui/dom.js';
import { openEarlierWork } from './ui/earlier-work.js';
import { chooseFiles, receiveFiles } from './ui/files.js';
import { messageArea, showError } from './ui/messages.js';
import { Tabs } from './ui/tabs.js';
import { themeButton } from './ui/theme.js';

const MOST_PICTURES = 5;
const MOST_INPUTS = 30;

const kiln = await startEngine();
const named = await namedFile().catch((error: unknown) => void showError(error));
const [keptPictures, keptInputs] = [new FileStore('pictures', MOST_PICTURES), new FileStore('inputs', MOST_INPUTS)];
const inputs = new Inputs(kiln, keptInputs);
const [edits, shaders] = [new Shelf(STORED_EDIT), new Shelf(STORED_SHADER)];
const steps = edits.found ? await reopenSteps(edits.found, inputs) : named ? [] : STARTER_STEPS;
const workspace = new Workspace(kiln, steps, inputs);
const sources = new Sources(workspace);
const keeper = new Keeper(edits, workspace, sources, keptPictures);

const browse = (): void => chooseFiles('files', (files) => opener.receive(files));
const edit = new EditTab(workspace, sources, browse);
const shader = new ShaderTab(workspace, shaders, shaders.found && (await reopenShader(shaders.found, inputs)));
const scene = new SceneTab(kiln, () => sources.pause());
const tabs = new Tabs([edit, shader, scene]);
const opener = new Opener(workspace, sources, {
  openShader(file) {
    tabs.select(shader);
    return shader.open(file);
  },
  showPicture: () => void (tabs.current === scene && tabs.select(edit)),
});

function showEarlierWork(): void {
  openEarlierWork(edits.drafts, shaders.drafts, {
    async takeSteps(work) {
      tabs.select(edit);
      workspace.replace(await reopenSteps(work, inputs));
    },
    async takeShader(work) {
      tabs.select(shader);
      shader.replace(await reopenShader(work, inputs));
    },
    forgetFiles: () => Promise.all([keptPictures.forgetAll(), keptInputs.forgetAll()]),
  });
}

function exportWork(): void {
  // A box reports what was typed in it only once it loses the focus.
  const focused = document.activeElement as HTMLElement | null;
  focused?.blur();
  focused?.focus();
  tabs.current.export?.();
}

function commandFor({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
  const letter = key.toLowerCase();
  if (letter === 'o') return browse;
  if (letter === 's') return exportWork;
  if (letter === 'k') return tabs.current === edit ? () => edit.addStep() : undefined;
  // Text in a control has an undo of its own. The shader's is a part of its tab's history.
  if (tabs.current === scene || (target as Element).matches('textarea:not(.sheet *), [type=text]')) return undefined;
  const work = tabs.current === edit ? workspace : shader;
  if (letter === 'y' || (letter === 'z' && shiftKey)) return () => work.redo();
  return letter === 'z' ? () => work.undo() : undefined;
}

function deviceBadge(): HTMLElement {
  const badge = box('device');
  const show = (): void => {
    badge.title = kiln.description;
    badge.replaceChildren(h('b', {}, kiln.backend.toUpperCase()), h('span', {}, kiln.description));
  };
  deviceChanged.listen(show);
  show();
  return badge;
}

const brand = h('h1', {}, h('img', { src: 'icon.svg', alt: '' }), 'Kiln');
const earlier = iconButton('Earlier work', showEarlierWork, 'clock');
const header = h('header', { className: 'top' }, brand, tabs.element, deviceBadge(), earlier, themeButton());
document.body.replaceChildren(header, h('main', {}, edit.element, shader.element, scene.element), messageArea);
tabs.followAddress();

receiveFiles((files) => opener.receive(files));
addEventListener('keydown', (event) => {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && commandFor(event);
  if (!command) return;
  // Even under a dialog, or a second Ctrl+S would offer to save the page.
  event.preventDefault();
  if (!document.querySelector('dialog[open]')) command();
});

await opener.start(keeper, named);
