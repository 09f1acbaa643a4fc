import { BORDERS } from '../../core/border.js';
import { roundUp } from '../../core/memory.js';
import { BYTES_PER_PIXEL, PIXEL_FORMATS } from '../../core/pixels.js';
import { areaOf, type Region } from '../../core/region.js';
import type { CpuTile } from '../../graph/cpu-pass.js';
import type { FoldKernel, TileKernel } from '../../graph/kernel.js';
import type { Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import type { HostValues } from '../../plan/host-values.js';
import { knownRegion, neededRegion, piecesOf, regionsOf, type Stage } from '../../plan/stages.js';
import type { Transfer } from './task.js';
import { TaskBuilder } from './task-builder.js';

/** A region of an image in a task's memory. `address` is that of its header: the `View` that kernels take. */
interface View {
  readonly address: number;
  readonly data: number;
  readonly pitch: number;
  readonly region: Region;
  readonly type: ImageType;
}

/** Builds the task that takes one tile through all of a stage's passes. */
export class TileTask extends TaskBuilder implements CpuTile {
  region: Region;
  output = 0;
  #inputs = new Map<Input, number>();

  /** Where the stage ends in a fold, `summary` receives this tile's part. */
  constructor(stage: Stage, tile: Region, values: HostValues, summary?: Uint8Array) {
    super();
    this.region = tile;
    const regions = regionsOf(stage, tile);
    let handedOn: View | undefined;
    for (const [i, pass] of stage.entries()) {
      const kernel = pass.kernel as TileKernel | FoldKernel;
      this.region = regions[i];
      this.#inputs = new Map();
      for (const [j, input] of kernel.inputs.entries()) {
        const address = j === 0 && handedOn ? handedOn.address : this.#load(input, values.of(pass.inputs[j]));
        this.#fillBorder(input, address);
        this.#inputs.set(input, address);
      }
      if (i < stage.length - 1) {
        // The result goes straight into the next pass's input, inside the margin that its border will fill.
        const next = stage[i + 1].kernel.inputs[0] as Input<ImageType>;
        handedOn = this.#newView(next.node.type, neededRegion(next, regions[i + 1]));
        this.output = this.#partOf(handedOn, this.region).address;
      } else if (summary) {
        this.output = this.read(summary);
        this.stores.push(this.loads[this.loads.length - 1]);
      } else {
        const result = this.#newView(kernel.outputs[0] as ImageType, tile);
        this.stores.push(...transfersOf(result, tile, values.of(pass.outputs[0])));
        this.output = result.address;
      }
      kernel.cpu(this);
    }
  }

  input(input: Input): number {
    return this.#inputs.get(input) as number;
  }

  regionOf(input: Input<ImageType>): Region {
    return neededRegion(input, this.region);
  }

  #load(input: Input, bytes: Uint8Array): number {
    if (!readsImage(input)) return this.read(bytes);
    const view = this.#newView(input.node.type, this.regionOf(input));
    this.loads.push(...transfersOf(view, knownRegion(input, this.region), bytes));
    return view.address;
  }

  #fillBorder(input: Input, view: number): void {
    if (!readsImage(input) || !input.border) return;
    const known = knownRegion(input, this.region);
    if (areaOf(known) === areaOf(this.regionOf(input))) return;
    this.call('fillBorder', view, known.x, known.y, known.width, known.height, BORDERS.indexOf(input.border));
  }

  #newView(type: ImageType, region: Region): View {
    const pitch = roundUp(region.width, 4) * BYTES_PER_PIXEL[type.format];
    return this.#describe({ data: this.scratch(pitch * region.height), pitch, region, type });
  }

  #partOf(view: View, region: Region): View {
    return this.#describe({ ...view, data: addressOf(view, region), region });
  }

  // The fields are in the order of the class in view.as.ts.
  #describe(view: Omit<View, 'address'>): View {
    const { data, pitch, region, type } = view;
    const format = PIXEL_FORMATS.indexOf(type.format);
    const header = Int32Array.of(data, pitch, region.x, region.y, region.width, region.height, format, +type.opaque);
    return { address: this.read(header), data, pitch, region, type };
  }
}

function readsImage(input: Input): input is Input<ImageType> {
  return input.node.type.kind === 'image';
}

function addressOf({ data, pitch, region, type }: View, corner: Region): number {
  return data + (corner.y - region.y) * pitch + (corner.x - region.x) * BYTES_PER_PIXEL[type.format];
}

function transfersOf(view: View, region: Region, bytes: Uint8Array): Transfer[] {
  return piecesOf(bytes, view.type, region).map(({ region: part, ...host }) => ({
    host,
    address: addressOf(view, part),
    pitch: view.pitch,
    rowBytes: part.width * BYTES_PER_PIXEL[view.type.format],
    rowCount: part.height,
  }));
}
