import { SAMPLE_FORMATS, ViewHeader } from '../../core/abi.js';
import { pixelBytes } from '../../core/layout.js';
import { roundUp } from '../../core/memory.js';
import { areaOf, type Region } from '../../core/region.js';
import { packStruct } from '../../core/structs.js';
import * as wasm from '../../generated/entries.js';
import { type Address, type CpuTile, NULL_ADDRESS, type View } from '../../graph/cpu-pass.js';
import type { FoldKernel, TileKernel } from '../../graph/kernel.js';
import { neededRegion } from '../../graph/needs.js';
import type { Input } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import type { HostValues } from '../../plan/host-values.js';
import { knownRegion, outputRegions, piecesOf, regionsOf, type Stage } from '../../plan/stages.js';
import type { Transfer } from './task.js';
import { TaskBuilder } from './task-builder.js';

/** A region of an image in a task's memory, and the `View` by which kernels know it. */
interface PlacedImage {
  readonly view: View;
  readonly data: number;
  readonly pitch: number;
  readonly region: Region;
  readonly type: ImageType;
}

/** Builds the task that takes one tile through all of a stage's passes. */
export class TileTask extends TaskBuilder implements CpuTile {
  region: Region;
  results: View[] = [];
  summary = NULL_ADDRESS;
  #inputs = new Map<Input, number>();

  /** Where the stage ends in a fold, `summary` receives this tile's part. */
  constructor(stage: Stage, tile: Region, values: HostValues, summary?: Uint8Array) {
    super();
    this.region = tile;
    const regions = regionsOf(stage, tile);
    let handedOn: PlacedImage | undefined;
    for (const [i, pass] of stage.entries()) {
      const kernel = pass.kernel as TileKernel | FoldKernel;
      this.region = regions[i];
      this.#inputs = new Map();
      for (const input of kernel.inputsFor?.(this.region) ?? kernel.inputs) {
        const j = kernel.inputs.indexOf(input);
        const address = j === 0 && handedOn ? handedOn.view : this.#load(input, values.of(pass.inputs[j]));
        this.#fillBorder(input, address as View);
        this.#inputs.set(input, address);
      }
      if (i < stage.length - 1) {
        // The result goes straight into the next pass's input, inside the margin that its border will fill.
        const next = stage[i + 1].kernel.inputs[0] as Input<ImageType>;
        handedOn = this.#newImage(next.node.type, neededRegion(next, regions[i + 1]));
        this.results = [this.#partOf(handedOn, this.region).view];
      } else if (summary) {
        this.summary = this.read(summary);
        this.stores.push(this.loads[this.loads.length - 1]);
      } else {
        this.results = outputRegions(pass, tile).map((region, j) => {
          const result = this.#newImage(kernel.outputs[j] as ImageType, region);
          this.stores.push(...transfersOf(result, region, values.of(pass.outputs[j])));
          return result.view;
        });
      }
      kernel.cpu(this);
    }
  }

  get result(): View {
    return this.results[0];
  }

  view(input: Input<ImageType>): View {
    return this.#inputs.get(input) as View;
  }

  address(input: Input): Address {
    return this.#inputs.get(input) as Address;
  }

  regionOf(input: Input<ImageType>): Region {
    return neededRegion(input, this.region);
  }

  scratchView(type: ImageType, region: Region): View {
    return this.#newImage(type, region).view;
  }

  #load(input: Input, bytes: Uint8Array): Address | View {
    if (!readsImage(input)) return this.read(bytes);
    const image = this.#newImage(input.node.type, this.regionOf(input));
    this.loads.push(...transfersOf(image, knownRegion(input, this.region), bytes));
    return image.view;
  }

  #fillBorder(input: Input, view: View): void {
    if (!readsImage(input) || !input.border) return;
    const { x: left, y: top, width, height } = knownRegion(input, this.region);
    if (width * height === areaOf(this.regionOf(input))) return;
    this.call(wasm.fillBorder({ view, left, top, width, height, border: input.border }));
  }

  #newImage(type: ImageType, region: Region): PlacedImage {
    // Rows are padded as view.as.ts promises.
    const pitch = roundUp(region.width, type.channels === 1 ? 16 : 4) * pixelBytes(type);
    return this.#describe({ data: this.scratch(pitch * region.height), pitch, region, type });
  }

  #partOf(image: PlacedImage, region: Region): PlacedImage {
    return this.#describe({ ...image, data: addressOf(image, region), region });
  }

  #describe({ data, pitch, region, type }: Omit<PlacedImage, 'view'>): PlacedImage {
    const { x, y, width, height } = region;
    const { channels } = type;
    const format = SAMPLE_FORMATS.indexOf(type.format);
    const opaque = Number(type.opaque);
    const header = { data, pitch, x, y, width, height, format, channels, pixelBytes: pixelBytes(type), opaque };
    return { view: this.read(packStruct(ViewHeader, header)) as number as View, data, pitch, region, type };
  }
}

function readsImage(input: Input): input is Input<ImageType> {
  return input.node.type.kind === 'image';
}

function addressOf({ data, pitch, region, type }: PlacedImage, corner: Region): number {
  return data + (corner.y - region.y) * pitch + (corner.x - region.x) * pixelBytes(type);
}

function transfersOf(image: PlacedImage, region: Region, bytes: Uint8Array): Transfer[] {
  return piecesOf(bytes, image.type, region).map(({ region: part, host }) => ({
    host,
    address: addressOf(image, part),
    pitch: image.pitch,
    rowBytes: part.width * pixelBytes(image.type),
    rowCount: part.height,
  }));
}
