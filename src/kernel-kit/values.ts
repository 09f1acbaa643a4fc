// A kernel's values go by one name everywhere: as the key that its caller gives, as a uniform or a buffer in its shader,
// and as a parameter of its WebAssembly entry.
import type { Border } from '../core/border.js';
import type { Address, CpuTile, View } from '../graph/cpu-pass.js';
import type { Bindings } from '../graph/gpu-pass.js';
import { ANY_CHANNELS, type BufferNode, type ImageNode, Input, type Node, sameRegion } from '../graph/nodes.js';
import type { ImageType } from '../graph/types.js';

/** Values as an entry takes them: each image as a view, and each buffer as an address. */
export type OnCpu<Values> = { [Name in keyof Values]: Placed<Values[Name]> };

type Placed<Value> = Value extends ImageNode | Input<ImageType> ? View : Value extends BufferNode ? Address : Value;

/** Values whose nodes have become inputs. An image is read at the result's own pixels, unless it comes as an `Input`. */
export class BoundValues<Values extends object> {
  readonly bindings: Bindings;
  readonly inputs = new Map<string, Input>();

  constructor(values: Values) {
    const bindings: Record<string, unknown> = { ...(values as object) };
    for (const name in bindings) {
      const value = bindings[name];
      if (isNode(value)) {
        bindings[name] = new Input(
          value,
          value.type.kind === 'image' ? { needs: sameRegion, accepts: ANY_CHANNELS } : {},
        );
      }
      if (bindings[name] instanceof Input) this.inputs.set(name, bindings[name]);
    }
    this.bindings = bindings as Bindings;
  }

  onCpu(tile: CpuTile): OnCpu<Values> {
    // Callers add to it, which Node 20 does slowly to the result of a spread.
    const placed: Record<string, unknown> = Object.assign({}, this.bindings);
    for (const [name, input] of this.inputs) {
      placed[name] = input.node.type.kind === 'image' ? tile.view(input as Input<ImageType>) : tile.address(input);
    }
    return placed as OnCpu<Values>;
  }
}

/** For an image that a kernel reads anywhere. Every tile gets all of it, so it should be small. */
export function wholeInput(image: ImageNode, border?: Border): Input<ImageType> {
  return new Input(image, { border, accepts: ANY_CHANNELS });
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && 'kind' in value && 'type' in value;
}
