import type { KilnImage, LiveChain, Step } from 'kiln-gpu';
import { deviceChanged } from '../engine.js';
import { openExport } from '../export/export-dialog.js';
import { SAMPLES } from '../model/samples.js';
import type { Sources } from '../model/sources.js';
import type { Workspace } from '../model/workspace.js';
import { box, button, h, iconButton, menu } from '../ui/dom.js';
import { FrameLoop } from '../ui/frame-loop.js';
import { watchGestures } from '../ui/gestures.js';
import { showError } from '../ui/messages.js';
import type { Tab } from '../ui/tabs.js';
import { formatSize } from '../ui/text.js';
import { PassTimes } from '../view/pass-times.js';
import { Viewer } from '../view/viewer.js';
import { movesPixels } from './families.js';
import { HistogramPanel } from './histogram.js';
import { Placing } from './placing/placing.js';
import { scrubber } from './scrubber.js';
import { StepsPanel } from './steps/steps-panel.js';

/** While changes keep coming, the picture has the device, and the histogram gets a turn this often. */
const HISTOGRAM_GAP_MS = 150;

export class EditTab implements Tab {
  readonly title = 'Edit';
  readonly element = box('tab edit');
  readonly #workspace: Workspace;
  readonly #loop = new FrameLoop(this.element, () => this.#render());
  readonly #viewer = new Viewer(this.#loop.request);
  readonly #histogram = new HistogramPanel();
  readonly #passes = new PassTimes(iconButton('Run every pass again', () => this.#workspace.recompute(), 'again'));
  readonly #placing: Placing;
  readonly #steps: StepsPanel;
  /** For a tool's backdrop, or else for the picture to compare with. */
  #live: LiveChain | undefined;
  #counted: { image?: KilnImage; at: number } = { at: 0 };

  constructor(workspace: Workspace, sources: Sources, browse: () => void) {
    this.#workspace = workspace;
    this.#placing = new Placing(workspace, this.#viewer);
    this.#steps = new StepsPanel({ workspace, placing: this.#placing });
    const footer = box('toolbar', this.#caption(), this.#viewer.tools);
    this.element.append(
      box(
        'stage',
        this.#toolbar(sources, browse),
        this.#viewer.element,
        this.#placing.element,
        scrubber(workspace, sources),
        footer,
      ),
      h('aside', {}, this.#histogram.element, this.#steps.element, this.#passes.element),
    );
    this.#compareOnSamples(sources);
    watchGestures(this.element, workspace.history);
    workspace.resultChanged.listen(this.#loop.request);
    deviceChanged.listen(this.#loop.request);
  }

  enter(): void {
    this.#loop.request();
  }

  addStep(): void {
    this.#steps.list.addStep();
  }

  export(): void {
    this.#placing.finish();
    openExport(this.#workspace);
  }

  /** The split shows what the starter steps do. It would hide half of each change to the user's own picture. */
  #compareOnSamples(sources: Sources): void {
    let isOnSample = this.#workspace.history.present.some(({ isStarter }) => isStarter);
    this.#viewer.setComparing(isOnSample);
    sources.opened.listen(() => {
      if (!isOnSample || typeof sources.origin === 'string') return;
      isOnSample = false;
      this.#viewer.setComparing(false);
    });
  }

  #toolbar(sources: Sources, browse: () => void): HTMLElement {
    const workspace = this.#workspace;
    const film = (): void => void (sources.isFilming ? sources.pause() : sources.startCamera().catch(showError));
    const camera = button('Camera', film, 'camera');
    const undo = iconButton('Undo', () => workspace.undo(), 'undo');
    const redo = iconButton('Redo', () => workspace.redo(), 'redo');
    const show = (): void => {
      this.element.classList.toggle('opening', sources.isOpening);
      camera.ariaPressed = String(sources.isFilming);
      undo.ariaDisabled = String(!workspace.history.canUndo);
      redo.ariaDisabled = String(!workspace.history.canRedo);
    };
    sources.changed.listen(show);
    workspace.stepsChanged.listen(show);
    show();
    const samples = menu('Samples', Object.keys(SAMPLES), (title) => void sources.openSample(title));
    return box(
      'toolbar',
      box('group', button('Open', browse, 'open'), camera, samples),
      box(
        'group',
        undo,
        redo,
        button('Export', () => this.export(), 'save', 'primary'),
      ),
    );
  }

  #caption(): HTMLElement {
    const [name, size] = [h('b'), h('span')];
    this.#workspace.stepsChanged.listen(() => {
      const { source, result } = this.#workspace;
      if (name.title !== source.name) this.#viewer.fit();
      name.textContent = name.title = source.name;
      size.textContent = [...new Set([source.image, result].map(formatSize))].join(' → ');
    });
    return box('caption', name, size);
  }

  /** Other steps on the source, and any reduced copy to draw in their result's place. */
  #imagesOf(steps: readonly Step[]): [image: KilnImage, copy?: KilnImage] {
    const { kiln, source } = this.#workspace;
    this.#live = steps.length > 0 ? (this.#live ?? kiln.live(source.image)) : undefined;
    this.#live?.replace(steps, source.image);
    const { image } = this.#live ?? source;
    return [image, this.#workspace.previewOfSteps(steps, this.#viewer.scaleOf(image))];
  }

  async #render(): Promise<void> {
    const { kiln, result, runnable, hasPicture } = this.#workspace;
    if (!hasPicture) return;
    const preview = this.#workspace.previewOfResult(this.#viewer.scaleOf(result));
    const { backdrop } = this.#placing;
    // The picture to compare with is cropped and turned as the result is, so that the two line up.
    const other = this.#imagesOf(backdrop ?? runnable.filter(({ op }) => movesPixels(op)));
    const [image, copy] = backdrop ? other : [result, preview];
    const profile = await this.#viewer.drawAfter(kiln, image, undefined, copy);
    if (profile) this.#passes.show(profile);
    await this.#viewer.drawBefore(kiln, ...other);
    const canWait = this.#loop.isBehind && performance.now() - this.#counted.at < HISTOGRAM_GAP_MS;
    if (this.#counted.image === result || canWait) return;
    this.#histogram.show(await preview.histogram());
    this.#counted = { image: result, at: performance.now() };
  }
}
