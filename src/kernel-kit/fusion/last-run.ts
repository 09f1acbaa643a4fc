// For a kernel that does the last run of steps of its image itself, so that the image is never stored on a GPU.
import type { Region } from '../../core/region.js';
import type { CpuTile, View } from '../../graph/cpu-pass.js';
import type { Bindings } from '../../graph/gpu-pass.js';
import { ANY_CHANNELS, type ImageNode, Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { FUSED_NAME_JOINT } from '../../plan/report.js';
import { splitLastRun } from './fuse.js';
import { Run } from './run.js';
import { costOfRun, runOnCpu } from './run-on-cpu.js';
import { isSparse } from './sparse.js';

/** The last run of an image, in a tile kernel whose regions are not the image's own. */
export class LastRun extends Run {
  readonly #source: Input<ImageType>;
  readonly #type: ImageType;
  readonly #pixelsFor: (region: Region) => Region;
  /** For each input of a step, the kernel's own, whose needs start from the kernel's regions. */
  readonly #standIns = new Map<unknown, Input>();

  /** `pixelsFor` gives the part of the image that a region of the kernel needs. */
  constructor(image: ImageNode, outputs: number, pixelsFor: (region: Region) => Region) {
    const split = splitLastRun(image, outputs);
    // Small layers are laid only where they lie, which takes a pass of their own.
    const [stored, nodes] = isSparse(split[1]) ? [image, []] : split;
    super(nodes, image.type.format);
    this.#source = new Input(stored, { needs: pixelsFor, accepts: ANY_CHANNELS });
    this.#type = image.type;
    this.#pixelsFor = pixelsFor;
    for (const input of super.inputs) {
      const { node, needs, border } = input;
      const access = { needs: needs && ((region: Region) => needs(pixelsFor(region))), border, accepts: ANY_CHANNELS };
      this.#standIns.set(input, new Input(node, access));
    }
  }

  nameWith(kernel: string): string {
    return this.name ? this.name + FUSED_NAME_JOINT + kernel : kernel;
  }

  /** For each pixel. */
  get cost(): number {
    return this.steps.length > 0 ? costOfRun(this, this.#source.node.type, this.#type) : 0;
  }

  override get inputs(): Input[] {
    return [this.#source, ...this.#standIns.values()];
  }

  /** The image that the run starts from is `source`. */
  override get bindings(): Bindings {
    const entries = Object.entries(super.bindings).map(([name, it]) => [name, this.#standIns.get(it) ?? it]);
    return { ...Object.fromEntries(entries), source: this.#source };
  }

  /** Takes the tile's pixels through the run, and gives them in any number of channels. */
  onCpu(tile: CpuTile): View {
    const source = tile.view(this.#source);
    if (this.steps.length === 0) return source;
    const region = this.#pixelsFor(tile.region);
    const result = tile.scratchView(this.#type, region);
    const own = <Type extends Input>(input: Type): Type => this.#standIns.get(input) as Type;
    const asPixels: CpuTile = {
      ...{ region, result, results: [result], summary: tile.summary },
      view: (input) => tile.view(own(input)),
      address: (input) => tile.address(own(input)),
      regionOf: (input) => tile.regionOf(own(input)),
      scratchView: (...args) => tile.scratchView(...args),
      read: (data) => tile.read(data),
      write: (data) => tile.write(data),
      scratch: (byteLength) => tile.scratch(byteLength),
      call: (call) => tile.call(call),
      callForSpans: (...args) => tile.callForSpans(...args),
    };
    runOnCpu(this, this.#source.node.type, this.#type, { result, source }, asPixels);
    return result;
  }
}
