import { type KilnEngine, type KilnImage, type PixelFunction, pixelFunction } from 'kiln-gpu';
import { type Parameters, parameterForm } from '../controls/parameter-form.js';
import { deviceChanged, engineForWgsl } from '../engine.js';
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
import { carryOver, firstValueOf, rangeOf } from './shader-values.js';

const EXAMPLES: Readonly<Record<string, string>> = { Halftone: halftone, Duotone: duotone, Ripple: ripple };
const NAME = 'shader.wgsl';
const PLACED_ERROR = /^shader\.wgsl:(\d+):(\d+): (.*)/;
const TYPING_PAUSE_MS = 300;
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
  readonly #notice = h('p', { className: 'notice', role: 'alert' });
  readonly #form = box('body');
  readonly #passes = new PassTimes();
  /** Nothing, where there is no WebGPU. */
  #gpu: Promise<KilnEngine | undefined> | undefined;
  #shader: Shader | undefined;
  #isEdited = true;
  #timer: number | undefined;
  #shown: { result: KilnImage; input: KilnImage; values?: Values; output: KilnImage } | undefined;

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
      box('stage', header, this.#notice, this.#viewer.element, box('toolbar', box('caption'), this.#viewer.tools)),
      h('aside', {}, code, panel('Parameters', [], this.#form), this.#passes.element),
    );
    workspace.resultChanged.listen(this.#loop.request);
    let { backend } = workspace.kiln;
    deviceChanged.listen(() => {
      // The CPU has taken over, so WGSL needs another engine.
      if (backend !== workspace.kiln.backend) this.#gpu = this.#shown = undefined;
      backend = workspace.kiln.backend;
      this.#loop.request();
    });
  }

  enter(): void {
    this.#loop.request();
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
    const { text, effect, values } = this.#shader;
    const apply = async (image: KilnImage): Promise<KilnImage> => (await this.#adopt(image)).shade(effect, values);
    openExport(this.#workspace, { name: NAME, text, values, apply });
  }

  #edited(): void {
    remember('shader', this.#editor.text);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#isEdited = true;
      this.#loop.request();
    }, TYPING_PAUSE_MS);
  }

  #findGpu(): Promise<KilnEngine | undefined> {
    this.#gpu ??= engineForWgsl(this.#workspace.kiln).catch((error: unknown) => {
      this.#notice.textContent = `The shader is left out, since it needs WebGPU: ${messageOf(error)}`;
      return undefined;
    });
    return this.#gpu;
  }

  /** An image belongs to one engine. */
  async #adopt(image: KilnImage): Promise<KilnImage> {
    const gpu = await this.#findGpu();
    return gpu && gpu !== this.#workspace.kiln ? gpu.fromPixels(await image.pixels(), { copy: false }) : image;
  }

  async #render(): Promise<void> {
    const gpu = await this.#findGpu();
    if (this.#isEdited) await this.#compile(gpu);
    const { kiln, result, hasPicture } = this.#workspace;
    if (!hasPicture) return;
    const shader = gpu && this.#shader;
    if (this.#shown?.result !== result || this.#shown.values !== shader?.values) {
      const input = this.#shown?.result === result ? this.#shown.input : await this.#adopt(result);
      this.#shown = {
        result,
        input,
        values: shader?.values,
        output: shader ? input.shade(shader.effect, shader.values) : input,
      };
    }
    const { input, output } = this.#shown;
    const profile = await this.#viewer.drawAfter(gpu ?? kiln, output);
    if (profile) this.#passes.show(profile);
    await this.#viewer.drawBefore(gpu ?? kiln, input);
  }

  /** The text is tried on one pixel, so that a broken one leaves the last good shader in place. */
  async #compile(gpu: KilnEngine | undefined): Promise<void> {
    this.#isEdited = false;
    const { text } = this.#editor;
    try {
      const effect = pixelFunction<Values>(text, { name: NAME });
      const { parameters } = effect;
      await gpu?.fromPixels(ONE_PIXEL).shade(effect, carryOver(parameters)).pixels();
      this.#use({ text, effect, parameters, values: carryOver(parameters, this.#shader) });
      this.#verdict.replaceChildren(
        h('p', { className: 'hint' }, gpu ? `Compiled for ${gpu.description}.` : 'Not compiled.'),
      );
    } catch (error) {
      // Its line numbers would be wrong for newer text.
      if (text === this.#editor.text) this.#report(error);
    }
  }

  #use(shader: Shader): void {
    const { effect, parameters } = shader;
    const problem = h('p', { className: 'problem', role: 'alert' });
    const change = (key: string, value: unknown): void => {
      const values = { ...shader.values, [key]: value ?? firstValueOf(parameters[key]) };
      try {
        // Nothing is computed: this checks the values.
        this.#workspace.result.shade(effect, values);
        shader.values = values;
        problem.textContent = '';
      } catch (error) {
        problem.textContent = messageOf(error);
      }
      form.show(shader.values);
      this.#loop.request();
    };
    const form = parameterForm(parameters, (key) => rangeOf(parameters[key]), change);
    form.show(shader.values);
    const hint = h('p', { className: 'hint' }, 'Each var<uniform> gets a control here.');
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
