import { EditTab } from './edit/edit-tab.js';
import { deviceChanged, startEngine } from './engine.js';
import { SAMPLES } from './model/samples.js';
import { Sources } from './model/sources.js';
import { recallSteps, STARTER_STEPS } from './model/steps.js';
import { Workspace } from './model/workspace.js';
import { SceneTab } from './scene/scene-tab.js';
import { ShaderTab } from './shader/shader-tab.js';
import { box, h } from './ui/dom.js';
import { chooseFile, namedFile, receiveFiles } from './ui/files.js';
import { clearMessages, messageArea, showError } from './ui/messages.js';
import { Tabs } from './ui/tabs.js';
import { themeButton } from './ui/theme.js';

const kiln = await startEngine();
const named = await namedFile().catch(showError);
const workspace = new Workspace(kiln, recallSteps() ?? (named ? [] : STARTER_STEPS));
const sources = new Sources(workspace);

const browse = (): void => chooseFile('', (file) => receive([file]));
const edit = new EditTab(workspace, sources, browse);
const shader = new ShaderTab(workspace);
const scene = new SceneTab(kiln, () => sources.pause());
const tabs = new Tabs([edit, shader, scene]);

function isRecipe({ name }: File): boolean {
  return /\.jsonc?$/i.test(name);
}

function receive(files: readonly File[]): void {
  clearMessages();
  void openFiles(files);
}

/** Pictures first, so that a recipe which comes with one is checked against it. */
async function openFiles(files: readonly File[]): Promise<void> {
  for (const file of files.toSorted((one, other) => Number(isRecipe(one)) - Number(isRecipe(other)))) {
    try {
      if (/\.wgsl$/i.test(file.name)) {
        tabs.select(shader);
        await shader.open(file);
        continue;
      }
      if (isRecipe(file)) await workspace.openRecipe(file);
      else if (/\.cube$/i.test(file.name)) workspace.add('lut', { table: await workspace.openInput(file, 'lut') });
      else await sources.open(file);
      if (tabs.current === scene) tabs.select(edit);
    } catch (error) {
      showError(error);
    }
  }
}

function commandFor({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
  const letter = key.toLowerCase();
  if (letter === 'o') return browse;
  if (letter === 's') return () => tabs.current.export?.();
  if (tabs.current !== edit) return undefined;
  if (letter === 'k') return () => edit.addStep();
  // Text has an undo of its own.
  if ((target as Element).matches('textarea, [type=text]')) return undefined;
  if (letter === 'y' || (letter === 'z' && shiftKey)) return () => workspace.redo();
  return letter === 'z' ? () => workspace.undo() : undefined;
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
const header = h('header', { className: 'top' }, brand, tabs.element, deviceBadge(), themeButton());
document.body.replaceChildren(header, h('main', {}, edit.element, shader.element, scene.element), messageArea);
tabs.followAddress();

receiveFiles(receive);
addEventListener('keydown', (event) => {
  const command = (event.ctrlKey || event.metaKey) && !event.altKey && commandFor(event);
  if (!command || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  command();
});

if (named && !isRecipe(named)) await openFiles([named]);
if (!workspace.hasPicture) await sources.openSample(Object.keys(SAMPLES)[0]);
if (named && isRecipe(named)) await openFiles([named]);
