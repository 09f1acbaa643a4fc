// Makes one pass of a run of pointwise steps. It reads any layout and writes any, so it is also what converts them.
import { ANY_CHANNELS, type ImageNode, Input, type PointwiseNode, sameRegion, tileNode } from '../../graph/nodes.js';
import type { ImageType } from '../../graph/types.js';
import { runEndingAt } from '../../plan/planner.js';
import { dispatchQuads } from '../image/image.js';
import fusedWgsl from './fused.wgsl';
import { cutForShaders, MOST_INPUTS, Run } from './run.js';
import { costOfRun, cpuCostOfRun, runOnCpu } from './run-on-cpu.js';
import { isSparse, sparsePass } from './sparse.js';

/**
 * A run too big for one shader is cut, with unrounded floats between its parts. Runs that start alike are cut alike, and
 * `unrounded` lets those of one plan share the parts, each of which it knows by its last step.
 */
export function fuseRun(
  input: ImageNode,
  nodes: readonly PointwiseNode[],
  unrounded: Map<PointwiseNode, ImageNode>,
): ImageNode {
  if (isSparse(nodes)) return sparsePass(input, nodes);
  const parts = cutForShaders(nodes);
  const rest = parts.pop() as PointwiseNode[];
  let image = input;
  for (const part of parts) {
    const last = part[part.length - 1];
    image = unrounded.get(last) ?? pointwisePass(image, part, { ...last.type, format: 'f32' });
    unrounded.set(last, image);
  }
  return pointwisePass(image, rest, nodes[nodes.length - 1].type);
}

/** The steps that fit one shader with so many outputs, which may be none, and the image that they start from. */
export function splitLastRun(image: ImageNode, outputs = 1): [stored: ImageNode, run: PointwiseNode[]] {
  if (image.kind !== 'pointwise') return [image, []];
  const [stored, run] = runEndingAt(image);
  const fits = cutForShaders(run).length === 1 && new Run(run).inputs.length + outputs - 1 <= MOST_INPUTS;
  return fits ? [stored, run] : [image, []];
}

function pointwisePass(image: ImageNode, nodes: readonly PointwiseNode[], type: ImageType): ImageNode {
  const run = new Run(nodes, type.format);
  const source = new Input(image, { needs: sameRegion, accepts: ANY_CHANNELS });
  return tileNode(type, {
    name: run.name || { 1: 'to grey', 3: 'to RGB', 4: 'to RGBA' }[type.channels],
    inputs: [source, ...run.inputs],
    cost: costOfRun(run, image.type, type),
    cpuCost: cpuCostOfRun(run, image.type, type),
    prepareCpu: run.prepareCpu,
    gpu(pass) {
      const shader = { label: 'pointwise', modules: [fusedWgsl, run.wgsl], userModules: run.userModules };
      dispatchQuads(pass, shader, { source, ...run.bindings });
    },
    cpu: (tile) => runOnCpu(run, image.type, type, { result: tile.result, source: tile.view(source) }, tile),
  });
}
