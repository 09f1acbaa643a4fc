import type { KilnImage } from 'kiln-gpu';
import type { Control } from '../controls/control.js';
import { parameterForm } from '../controls/parameter-form.js';
import { Refusal } from '../controls/refusal.js';
import { deviceChanged } from '../engine.js';
import { openExport } from '../export/export-dialog.js';
import { blankImage } from '../model/checking.js';
import { History } from '../model/history.js';
import type { Shelf } from '../model/shelf.js';
import type { Values } from '../model/steps.js';
import type { Workspace } from '../model/workspace.js';
import { box, button, h, menu, panel } from '../ui/dom.js';
import { FrameLoop } from '../ui/frame-loop.js';
import { watchGestures } from '../ui/gestures.js';
import { showNote } from '../ui/messages.js';
import type { Tab } from '../ui/tabs.js';
import { messageOf } from '../ui/text.js';
import { PassTimes } from '../view/pass-times.js';
import { Viewer } from '../view/viewer.js';
import { CodeEditor } from './code-editor.js';
import duotone from './examples/duotone.wgsl';
import halftone from './examples/halftone.wgsl';
import ripple from './examples/ripple.wgsl';
import swirl from './examples/swirl.wgsl';
import { Shader } from './shader.js';
import { rangeOf, type ShaderWork, valuesOf, withInputMarks, withSetting } from './shader-work.js';

const EXAMPLES: Readonly<Record<string, string>> = {
  Halftone: halftone,
  Duotone: duotone,
  Ripple: ripple,
  Swirl: swirl,
};
const PLACED_ERROR = /^shader\.wgsl:(\d+):(\d+): (.*)/;
const TYPING_PAUSE_MS = 300;
/** How long a frame that is no longer wanted may go on. Its function may have a loop that never ends. */
const PATIENCE_MS = 1000;
const LONGEST_FILE = 2 ** 16;

/** A pixel function, applied to the Edit tab's result. */
export class ShaderTab implements Tab {
  readonly title = 'Shader';
  readonly element = box('tab shader');
  readonly #workspace: Workspace;
  readonly #loop = new FrameLoop(this.element, () => this.#render());
  readonly #viewer = new Viewer(this.#loop.request);
  readonly #shelf: Shelf<ShaderWork>;
  readonly #history: History<ShaderWork>;
  readonly #editor: CodeEditor;
  readonly #verdict = h('div', { className: 'verdict', role: 'status' });
  readonly #body = box('body');
  readonly #refusal = new Refusal();
  readonly #passes = new PassTimes();
  #frame = new AbortController();
  /** The last text that compiled, and its controls. */
  #shader: Shader | undefined;
  #form: Control<Values> | undefined;
  /** Whether the text has changed since it was given to the compiler. */
  #isEdited = true;
  #isTyping = false;
  #isExportWaiting = false;
  #timer: number | undefined;
  #shown: { result: KilnImage; shader?: Shader; settings: unknown; output: KilnImage } | undefined;

  constructor(workspace: Workspace, shelf: Shelf<ShaderWork>, first: ShaderWork = { text: halftone, settings: {} }) {
    this.#workspace = workspace;
    this.#shelf = shelf;
    this.#history = new History(first);
    this.#editor = new CodeEditor(first.text, () => this.#typed(), this);
    const examples = menu('Examples', Object.keys(EXAMPLES), (title) => this.#openText(EXAMPLES[title]));
    const code = panel('Pixel function', [examples], this.#editor.element, this.#verdict);
    code.classList.add('grows');
    const header = box(
      'toolbar',
      box('caption', h('span', {}, 'Runs after the steps of the Edit tab')),
      button('Export', () => this.export(), 'save', 'primary'),
    );
    this.element.append(
      box('stage', header, this.#viewer.element, box('toolbar', box('caption'), this.#viewer.tools)),
      h('aside', {}, code, panel('Parameters', [], this.#body), this.#passes.element),
    );
    shelf.hold(withInputMarks(first, workspace.inputs));
    watchGestures(this.#body, this.#history);
    workspace.stepsChanged.listen(() => this.#showValues());
    workspace.resultChanged.listen(this.#loop.request);
    deviceChanged.listen(this.#loop.request);
  }

  enter(): void {
    this.#loop.request();
  }

  leave(): void {
    this.#isExportWaiting = false;
    this.#frame.abort();
  }

  async open(file: File): Promise<void> {
    if (file.size > LONGEST_FILE)
      throw new Error(`${file.name}: expected at most ${LONGEST_FILE} bytes, got ${file.size}`);
    // A text area has only one kind of line end.
    this.#openText((await file.text()).replace(/\r\n?/g, '\n'));
  }

  /** What was there stays on the shelf, and undo brings it back. */
  replace(work: ShaderWork): void {
    this.#shelf.startDraft();
    this.#history.record(work);
    this.#follow();
    this.#editor.goTo({ line: 1, column: 1 });
  }

  undo(): void {
    this.#history.undo();
    this.#follow();
  }

  redo(): void {
    this.#history.redo();
    this.#follow();
  }

  /** Text that has just been typed is compiled first. */
  export(): void {
    this.#isExportWaiting = true;
    this.#compileNow();
  }

  get #work(): ShaderWork {
    return this.#history.present;
  }

  #openText(text: string): void {
    this.replace({ text, settings: {} });
  }

  #typed(): void {
    this.#history.record({ ...this.#work, text: this.#editor.text }, 'typing');
    this.#store();
    this.#isTyping = this.#isEdited = true;
    this.#isExportWaiting = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#compileNow(), TYPING_PAUSE_MS);
  }

  /** Brings the page in line with the history. */
  #follow(): void {
    this.#store();
    if (this.#editor.text !== this.#work.text) {
      this.#editor.show(this.#work.text);
      this.#isEdited = true;
    }
    this.#showValues();
    this.#compileNow();
  }

  #store(): void {
    const { text, settings } = this.#work;
    const isExample = Object.values(EXAMPLES).includes(text) && Object.keys(settings).length === 0;
    if (isExample) this.#shelf.hold(this.#work);
    else this.#shelf.keep(withInputMarks(this.#work, this.#workspace.inputs));
  }

  #compileNow(): void {
    clearTimeout(this.#timer);
    this.#isTyping = false;
    this.#replaceFrame();
  }

  #replaceFrame(): void {
    const outdated = this.#frame;
    setTimeout(() => outdated.abort(), PATIENCE_MS);
    this.#loop.request();
  }

  async #render(): Promise<void> {
    this.#frame = new AbortController();
    const { signal } = this.#frame;
    try {
      if (!this.#isTyping && this.#isEdited) await this.#compile(signal);
      if (this.#isExportWaiting && !this.#isEdited) this.#openExport();
      if (this.#workspace.hasPicture) await this.#draw(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async #draw(signal: AbortSignal): Promise<void> {
    const [{ kiln, source, result }, shader, { settings }] = [this.#workspace, this.#shader, this.#work];
    if (this.#shown?.result !== result || this.#shown.shader !== shader || this.#shown.settings !== settings) {
      const output = shader?.apply(result, shader.valuesIn(this.#work), source.image) ?? result;
      this.#shown = { result, shader, settings, output };
    }
    const profile = await this.#viewer.drawAfter(kiln, this.#shown.output, signal);
    if (profile) this.#passes.show(profile);
    await this.#viewer.drawBefore(kiln, result);
  }

  /** The text is tried on one pixel, so that a broken one leaves the last good shader in place. */
  async #compile(signal: AbortSignal): Promise<void> {
    const [{ text }, { kiln, inputs, source }] = [this.#work, this.#workspace];
    this.#isEdited = false;
    try {
      const shader = new Shader(text, inputs);
      await shader.apply(blankImage(kiln), shader.valuesIn(this.#work), source.image).pixels({ signal });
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
    this.#shader = shader;
    this.#form = parameterForm(
      parameters,
      (key) => rangeOf(parameters[key]),
      (key, value) => void this.#change(shader, key, value),
    );
    const hint = h('p', { className: 'hint' }, 'Each var<uniform> and each image gets a control here.');
    this.#body.replaceChildren(Object.keys(parameters).length > 0 ? this.#form.element : hint);
    this.#showValues();
  }

  async #change(shader: Shader, key: string, given: unknown): Promise<void> {
    try {
      const value = given instanceof File ? await this.#workspace.openInput(given, 'image') : given;
      const work = withSetting(this.#work, key, shader.parameters[key], value);
      const { result, source } = this.#workspace;
      // Nothing is computed: this checks the value as it was given.
      shader.apply(result, { ...shader.valuesIn(work), ...(value !== undefined && { [key]: value }) }, source.image);
      this.#history.record(work, `value ${key}`);
      this.#follow();
    } catch (error) {
      this.#showValues();
      this.#refusal.show(messageOf(error), this.#body, key);
    }
  }

  #showValues(): void {
    const shader = this.#shader;
    if (!shader) return;
    const [given, values] = [valuesOf(shader.parameters, this.#work), shader.valuesIn(this.#work)];
    const names = shader.images.map((key) => [key, values[key] ?? this.#workspace.source.name]);
    this.#form?.show({ ...values, ...Object.fromEntries(names) });
    const lost = shader.images.find((key) => given[key] !== values[key]);
    if (lost) this.#refusal.show(`Choose ${given[lost]} again. Until then, this is the picture.`, this.#body, lost);
    else this.#refusal.clear();
  }

  #openExport(): void {
    this.#isExportWaiting = false;
    const shader = this.#shader;
    if (!shader) showNote('There is nothing to export until the function compiles.');
    else {
      const isOutdated = shader.text !== this.#work.text;
      openExport(this.#workspace, { shader, values: shader.valuesIn(this.#work), isOutdated });
    }
  }

  #report(error: unknown): void {
    const [, line, column, reason = messageOf(error)] = PLACED_ERROR.exec(messageOf(error)) ?? [];
    const place = { line: Number(line), column: Number(column) };
    if (line) this.#editor.mark(place);
    const link = line && button(`Line ${line}:${column}`, () => this.#editor.goTo(place));
    this.#verdict.replaceChildren(h('p', { className: 'problem' }, link, reason));
  }
}
