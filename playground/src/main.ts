import { EditTab } from './edit/edit-tab.js';
import { deviceChanged, startEngine } from './engine.js';
import { SAMPLES } from './model/samples.js';
import { Shelf } from './model/shelf.js';
import { Sources } from './model/sources.js';
import { STARTER_STEPS, STORED_STEPS } from './model/steps.js';
import { Workspace } from './model/workspace.js';
import { SceneTab } from './scene/scene-tab.js';
import { ShaderTab } from './shader/shader-tab.js';
import { box, h, iconButton } from './ui/dom.js';
import { openEarlierWork } from './ui/earlier-work.js';
import { chooseFile, isNewToTab, namedFile, receiveFiles } from './ui/files.js';
import { clearMessages, messageArea, showError, showNote } from './ui/messages.js';
import { Tabs } from './ui/tabs.js';
import { themeButton } from './ui/theme.js';

const kiln = await startEngine();
const named = await namedFile().catch(showError);
const shelf = new Shelf(STORED_STEPS);
const workspace = new Workspace(kiln, shelf.found ?? (named ? [] : STARTER_STEPS));
const sources = new Sources(workspace);

const browse = (): void => chooseFile('', (file) => receive([file]));
const edit = new EditTab(workspace, sources, browse);
const shader = new ShaderTab(workspace);
const scene = new SceneTab(kiln, () => sources.pause());
const tabs = new Tabs([edit, shader, scene]);

function keepSteps(): void {
  let kept = workspace.history.present;
  shelf.hold(kept);
  workspace.replacing.listen(() => shelf.startDraft());
  workspace.stepsChanged.listen(() => {
    if (kept !== workspace.history.present) shelf.keep(workspace.history.present);
    kept = workspace.history.present;
  });
}

function kindOf({ name }: File): 'recipe' | 'shader' | 'table' | 'picture' {
  if (/\.jsonc?$/i.test(name)) return 'recipe';
  if (/\.wgsl$/i.test(name)) return 'shader';
  return /\.cube$/i.test(name) ? 'table' : 'picture';
}

function receive(files: readonly File[]): void {
  clearMessages();
  void openFiles(files);
}

/** Recipes first, so that the files which come with one go to its steps. */
async function openFiles(files: readonly File[]): Promise<void> {
  const rank = (file: File): number => Number(kindOf(file) !== 'recipe');
  for (const file of files.toSorted((one, other) => rank(one) - rank(other))) await openFile(file).catch(showError);
}

async function openFile(file: File): Promise<void> {
  const kind = kindOf(file);
  if (kind === 'shader') {
    tabs.select(shader);
    return shader.open(file);
  }
  if (kind === 'recipe') await workspace.openRecipe(file);
  else if (kind === 'table') await openTable(file);
  else if (await workspace.supply(file, 'image')) showNote(`${file.name} went to the step that was waiting for it.`);
  else await sources.open(file);
  if (tabs.current === scene) tabs.select(edit);
}

async function openTable(file: File): Promise<void> {
  if (!(await workspace.openTable(file))) showNote(`A step has ${file.name} already.`);
}

/** Pictures and tables are not stored, so they are opened at every load. What changes the work happens only once. */
async function openNamed(file: File): Promise<void> {
  const kind = kindOf(file);
  if (kind === 'picture') await sources.open(file);
  else if (await isNewToTab(file)) await openFile(file);
  else if (kind === 'table') await workspace.openInput(file, 'lut');
}

function showEarlierWork(): void {
  openEarlierWork(shelf.drafts, shader.drafts, {
    steps(steps) {
      tabs.select(edit);
      workspace.replace(steps);
    },
    shader(work) {
      tabs.select(shader);
      shader.replace(work);
    },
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

keepSteps();
receiveFiles(receive);
addEventListener('keydown', (event) => {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && commandFor(event);
  if (!command || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  command();
});

if (named) await openNamed(named).catch(showError);
if (!workspace.hasPicture) await sources.openSample(Object.keys(SAMPLES)[0]);
