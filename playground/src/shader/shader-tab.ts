import { type KilnImage, type PixelFunction, pixelFunction } from 'kiln-gpu';
import { type Parameters, parameterForm } from '../controls/parameter-form.js';
import { deviceChanged } from '../engine.js';
import { openExport } from '../export/export-dialog.js';
import type { Values } from '../model/steps.js';
import { ONE_PIXEL, type Workspace } from '../model/workspace.js';
import { box, button, h, menu, panel } from '../ui/dom.js';
import { FrameLoop } from '../ui/frame-loop.js';
import { showNote } from '../ui/messages.js';
import { recall, remember } from '../ui/storage.js';
import type { Tab } from '../ui/tabs.js';
import { messageOf } from '../ui/text.js';
import { PassTimes } from '../view/pass-times.js';
import { Viewer } from '../view/viewer.js';
import { CodeEditor } from './code-editor.js';
import duotone from './examples/duotone.wgsl';
import halftone from './examples/halftone.wgsl';
import ripple from './examples/ripple.wgsl';
import swirl from './examples/swirl.wgsl';
import { carryOver, firstValueOf, rangeOf, withImagesAs } from './shader-values.js';

const EXAMPLES: Readonly<Record<string, string>> = {
  Halftone: halftone,
  Duotone: duotone,
  Ripple: ripple,
  Swirl: swirl,
};
const NAME = 'shader.wgsl';
const PLACED_ERROR = /^shader\.wgsl:(\d+):(\d+): (.*)/;
const TYPING_PAUSE_MS = 300;
/** How long a frame that is no longer wanted may go on. Its function may have a loop that never ends. */
const PATIENCE_MS = 1000;
const LONGEST_FILE = 2 ** 16;

/** The last text that compiled. */
interface Shader {
  readonly text: string;
  readonly effect: PixelFunction<Values>;
  readonly parameters: Parameters;
  values: Values;
}

/** A pixel function, applied to the Edit tab's result. */
export class ShaderTab implements Tab {
  readonly title = 'Shader';
  readonly element = box('tab shader');
  readonly #workspace: Workspace;
  readonly #loop = new FrameLoop(this.element, () => this.#render());
  readonly #viewer = new Viewer(this.#loop.request);
  readonly #editor = new CodeEditor(recall('shader') ?? halftone, () => this.#edited());
  readonly #verdict = h('div', { className: 'verdict', role: 'status' });
  readonly #form = box('body');
  readonly #passes = new PassTimes();
  #frame = new AbortController();
  #shader: Shader | undefined;
  #isEdited = true;
  #timer: number | undefined;
  #shown: { result: KilnImage; values?: Values; output: KilnImage } | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    const examples = menu('Examples', Object.keys(EXAMPLES), (title) => this.#editor.replace(EXAMPLES[title]));
    const code = panel('Pixel function', [examples], this.#editor.element, this.#verdict);
    code.classList.add('grows');
    const header = box(
      'toolbar',
      box('caption', h('span', {}, 'Runs after the steps of the Edit tab')),
      button('Export', () => this.export(), 'save', 'primary'),
    );
    this.element.append(
      box('stage', header, this.#viewer.element, box('toolbar', box('caption'), this.#viewer.tools)),
      h('aside', {}, code, panel('Parameters', [], this.#form), this.#passes.element),
    );
    workspace.resultChanged.listen(this.#loop.request);
    deviceChanged.listen(this.#loop.request);
  }

  enter(): void {
    this.#loop.request();
  }

  leave(): void {
    this.#frame.abort();
  }

  async open(file: File): Promise<void> {
    if (file.size > LONGEST_FILE)
      throw new Error(`${file.name}: expected at most ${LONGEST_FILE} bytes, got ${file.size}`);
    this.#editor.replace(await file.text());
  }

  export(): void {
    if (!this.#shader) {
      showNote('There is nothing to export until the function compiles.');
      return;
    }
    const [shader, { source }] = [this.#shader, this.#workspace];
    const images = Object.keys(shader.parameters).filter((key) => shader.parameters[key].kind === 'image');
    const values = withImagesAs('name', shader, source);
    openExport(this.#workspace, {
      name: NAME,
      text: shader.text,
      values,
      images,
      apply: (image) => this.#shade(image, shader),
    });
  }

  #edited(): void {
    remember('shader', this.#editor.text);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#isEdited = true;
      this.#replaceFrame();
    }, TYPING_PAUSE_MS);
  }

  #replaceFrame(): void {
    const outdated = this.#frame;
    setTimeout(() => outdated.abort(), PATIENCE_MS);
    this.#loop.request();
  }

  #shade(image: KilnImage, shader: Shader): KilnImage {
    return image.shade(shader.effect, withImagesAs('image', shader, this.#workspace.source));
  }

  async #render(): Promise<void> {
    this.#frame = new AbortController();
    const { signal } = this.#frame;
    try {
      if (this.#isEdited) await this.#compile(signal);
      if (this.#workspace.hasPicture) await this.#draw(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async #draw(signal: AbortSignal): Promise<void> {
    const [{ kiln, result }, shader] = [this.#workspace, this.#shader];
    if (this.#shown?.result !== result || this.#shown.values !== shader?.values) {
      this.#shown = { result, values: shader?.values, output: shader ? this.#shade(result, shader) : result };
    }
    const profile = await this.#viewer.drawAfter(kiln, this.#shown.output, signal);
    if (profile) this.#passes.show(profile);
    await this.#viewer.drawBefore(kiln, result);
  }

  /** The text is tried on one pixel, so that a broken one leaves the last good shader in place. */
  async #compile(signal: AbortSignal): Promise<void> {
    this.#isEdited = false;
    const [{ text }, { kiln }] = [this.#editor, this.#workspace];
    try {
      const effect = pixelFunction<Values>(text, { name: NAME });
      const shader = {
        text,
        effect,
        parameters: effect.parameters,
        values: carryOver(effect.parameters, this.#shader),
      };
      await this.#shade(kiln.fromPixels(ONE_PIXEL), shader).pixels({ signal });
      this.#use(shader);
      this.#verdict.replaceChildren(h('p', { className: 'hint' }, `Compiled for ${kiln.description}.`));
    } catch (error) {
      if (signal.aborted) this.#isEdited = true;
      // Its line numbers would be wrong for newer text.
      else if (text === this.#editor.text) this.#report(error);
    }
  }

  #use(shader: Shader): void {
    const { parameters } = shader;
    const { kiln } = this.#workspace;
    const problem = h('p', { className: 'problem', role: 'alert' });
    const show = (): void => form.show(withImagesAs('name', shader, this.#workspace.source));
    const change = async (key: string, given: unknown): Promise<void> => {
      try {
        const value = given instanceof File ? { name: given.name, image: await kiln.open(given) } : given;
        const values = { ...shader.values, [key]: value ?? firstValueOf(parameters[key]) };
        // Nothing is computed: this checks the values.
        this.#shade(this.#workspace.result, { ...shader, values });
        shader.values = values;
        problem.textContent = '';
      } catch (error) {
        problem.textContent = messageOf(error);
      }
      show();
      this.#replaceFrame();
    };
    const form = parameterForm(parameters, (key) => rangeOf(parameters[key]), change);
    show();
    const hint = h('p', { className: 'hint' }, 'Each var<uniform> and each image gets a control here.');
    this.#form.replaceChildren(Object.keys(parameters).length > 0 ? form.element : hint, problem);
    this.#shader = shader;
  }

  #report(error: unknown): void {
    const [, line, column, reason = messageOf(error)] = PLACED_ERROR.exec(messageOf(error)) ?? [];
    const place = { line: Number(line), column: Number(column) };
    if (line) this.#editor.mark(place);
    const link = line && button(`Line ${line}:${column}`, () => this.#editor.goTo(place));
    this.#verdict.replaceChildren(h('p', { className: 'problem' }, link, reason));
  }
}
