import { isData, KilnError, locateErrors, show } from '../../core/errors.js';
import { type ImageNode, type Node, sourceNode, withChannels } from '../../graph/nodes.js';
import { type ApplyOptions, lowerStep } from '../../operations/recipe.js';
import { lowerOperation, type OperationName, type Step } from '../../operations/registry.js';
import { mark, unmark } from '../../plan/cache-keys.js';
import { FrameHistory } from '../../runtime/frame-history.js';
import type { Session } from '../../runtime/session.js';
import { KilnImage } from '../image/image.js';

/** An operation as data, or a function from image to image, which is called whenever its input changes. */
export type StepDefinition = Step | ((image: KilnImage) => KilnImage);

export interface StepState {
  readonly definition: StepDefinition;
  readonly enabled: boolean;
  /** Its function was set again, and may have closed over something that has changed. */
  readonly stale?: boolean;
}

/** The source, or a step that is switched on, and the image that it gives. */
interface LoweredStep {
  readonly cause: KilnImage | StepState;
  readonly image: KilnImage;
  readonly marked: readonly Node[];
}

/**
 * A live chain's graph. It is the very graph that the same steps give when they are written out, so it rounds alike.
 * Steps that a change does not reach keep their nodes, and the backend holds the values of those.
 */
export class LiveGraph {
  readonly #session: Session;
  readonly #inputs: ApplyOptions['inputs'];
  #lowered: readonly LoweredStep[] = [];
  #result: KilnImage | undefined;
  /** Only while the source is a frame. */
  #history: FrameHistory | undefined;
  /** Each operation and kind of input that `compileAhead` has seen. */
  readonly #compiled = new Set<string>();

  constructor(session: Session, inputs: ApplyOptions['inputs']) {
    this.#session = session;
    this.#inputs = inputs;
  }

  get result(): KilnImage {
    return this.#result as KilnImage;
  }

  /** With `timeMs`, the source is the frame after the last. The result stays as it is if a step throws. */
  update(source: KilnImage, steps: readonly StepState[], timeMs?: number): void {
    const old = this.#lowered;
    const isSame = old[0]?.cause === source && timeMs === undefined;
    const history = timeMs !== undefined ? (this.#history ?? new FrameHistory(this.#session)) : isSame && this.#history;
    if (history && timeMs !== undefined) void history.advance(timeMs);
    const lowered = [isSame ? old[0] : this.#lower(source, heldForm(source))];
    let clean = lowered[0] === old[0] ? 1 : 0;
    for (const [i, step] of steps.entries()) {
      if (!step.enabled) continue;
      if (clean === lowered.length && old[clean] && doesTheSame(old[clean].cause as StepState, step)) {
        lowered.push({ ...old[clean++], cause: step });
        continue;
      }
      const input = lowered[lowered.length - 1].image;
      const apply = (): KilnImage => applyStep(input, step.definition, this.#inputs);
      const output = locateErrors(`step ${i + 1}`, history ? () => history.lower(apply, i) : apply);
      lowered.push(this.#lower(step, output, input.node));
    }
    for (const node of lowered.slice(clean).flatMap(({ marked }) => marked)) mark(node);
    this.#releaseFrom(clean);
    if (!history) this.#history?.clear();
    this.#history = history || undefined;
    this.#lowered = lowered;
    this.#result = lowered[lowered.length - 1].image;
  }

  /** Compiles the shaders that the steps would need with other values, so that no slider meets the compiler. */
  compileAhead(): Promise<unknown> {
    if (!this.#session.backend.compile) return Promise.resolve();
    const targets = this.#lowered.slice(1).flatMap(({ cause }, i) => {
      const step = (cause as StepState).definition;
      const { type } = this.#lowered[i].image.node;
      if (typeof step === 'function') return [];
      const regimes = this.#session.operations.get(step.op)?.regimes;
      if (!regimes) return [];
      const key = JSON.stringify([step.op, (step as { border?: string }).border, type]);
      if (this.#compiled.has(key)) return [];
      this.#compiled.add(key);
      const standIn = sourceNode(type, new Uint8Array());
      const { op, ...parameters } = step;
      return regimes.map((regime) => ({
        node: lowerOperation(standIn, op as OperationName, { ...parameters, ...regime }),
      }));
    });
    for (const { node } of targets) mark(node);
    return Promise.all(targets.map((target) => this.#session.compile([target])));
  }

  release(): void {
    this.#releaseFrom(0);
    this.#history?.clear();
  }

  /** Drops the steps from this one on, with their values. */
  #releaseFrom(first: number): void {
    for (const node of this.#lowered.slice(first).flatMap(({ marked }) => marked)) {
      unmark(node, (key, released) => this.#session.release(key, released));
    }
    this.#lowered = this.#lowered.slice(0, first);
  }

  #lower(cause: LoweredStep['cause'], image: KilnImage, input?: ImageNode): LoweredStep {
    const own = image.session === this.#session ? image : new KilnImage(this.#session, image.node, image.metadata);
    return { cause, image: own, marked: worthHolding(image.node, input) };
  }
}

/** RGB would be converted again for a filter at every change, so the chain holds it as RGBA. */
function heldForm(source: KilnImage): KilnImage {
  return source.node.type.channels === 3 ? source.derive(withChannels(source.node, 4)) : source;
}

/**
 * A step's result and, since a pointwise step runs again with the later ones that it is fused to, all that such a step
 * reads: an equalisation's map, say, or the blur inside a sharpening.
 */
function worthHolding(output: ImageNode, input: ImageNode | undefined): Node[] {
  const nodes: Node[] = [output];
  for (let node = output; node !== input && node.kind === 'pointwise'; node = node.input) {
    nodes.push(node.input, ...(node.step?.inputs ?? []).map((side) => side.node));
  }
  return nodes.filter(({ kind }) => kind === 'result' || kind === 'pointwise');
}

function applyStep(image: KilnImage, definition: unknown, inputs: ApplyOptions['inputs']): KilnImage {
  if (typeof definition === 'function') {
    const result: unknown = definition(image);
    if (result instanceof KilnImage) return result;
    throw new KilnError('invalid-parameter', `expected the function to give an image, got ${show(result)}`);
  }
  return image.derive(lowerStep(image.session, image.node, definition, inputs));
}

function doesTheSame(before: StepState, now: StepState): boolean {
  return before === now || (!now.stale && areEqual(before.definition, now.definition));
}

/** Lists and plain objects are compared by content, and images, functions and the like by identity. */
function areEqual(one: unknown, other: unknown): boolean {
  if (Object.is(one, other)) return true;
  if (!isData(one) || !isData(other) || Array.isArray(one) !== Array.isArray(other)) return false;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length && keys.every((key) => key in other && areEqual(one[key], other[key]))
  );
}

/** Deeper than any operation's parameters, so that it stops only at a cycle, which the operation then refuses. */
const DEEPEST = 8;

/** A frozen copy, so that a caller who changes a matrix in place and sets it again is seen to have changed it. */
export function snapshot(value: unknown, depth = 0): unknown {
  if (!isData(value) || depth > DEEPEST) return value;
  if (Array.isArray(value)) return Object.freeze(value.map((item) => snapshot(item, depth + 1)));
  return Object.freeze(Object.fromEntries(Object.entries(value).map(([key, it]) => [key, snapshot(it, depth + 1)])));
}
