// A run in which some steps, such as small layers, change only a part of the image. All of the image goes through the
// other steps, and then each cell goes again, from the source, with the steps that touch it. So the run costs one
// light pass and the layers' area, and it still rounds only once.
import { areaOf, overlap, type Region, wholeOf } from '../../core/region.js';
import { DeviceImage, type GpuPass } from '../../graph/gpu-pass.js';
import { ANY_CHANNELS, type ImageNode, Input, type PointwiseNode, sameRegion, tileNode } from '../../graph/nodes.js';
import { threadPerQuad } from '../image/image.js';
import { IMAGE_TILE } from '../workgroup/workgroups.js';
import cellWgsl from './cell.wgsl';
import { cellsOf } from './cells.js';
import { cutForShaders, Run } from './run.js';
import { costOfRun, runInSpans, runOnCpu } from './run-on-cpu.js';

/** A step that changes more of the image than this runs over all of it. */
const MOST_SHARE = 0.5;

/** A cell's shader depends on how many of each group's steps touch it, so more groups would compile too many. */
const MOST_GROUPS = 2;

/** Whether some steps are local, and those stand in few enough groups between the others. */
export function isSparse(nodes: readonly PointwiseNode[]): boolean {
  const groups = nodes.filter((node, i) => isLocal(node) && !(i > 0 && isLocal(nodes[i - 1]))).length;
  return groups > 0 && groups <= MOST_GROUPS;
}

function isLocal({ step, type }: PointwiseNode): boolean {
  return step?.changes !== undefined && areaOf(step.changes) <= MOST_SHARE * areaOf(type);
}

export function sparsePass(image: ImageNode, nodes: readonly PointwiseNode[]): ImageNode {
  const { type } = nodes[nodes.length - 1];
  const source = new Input(image, { needs: sameRegion, accepts: ANY_CHANNELS });
  const placed = nodes.map((node, place) => ({ node, place, changes: node.step?.changes as Region }));
  const locals = placed.filter(({ node }) => isLocal(node));
  const others = placed.filter(({ node }) => !isLocal(node));
  const nodesWith = (some: Readonly<typeof locals>): PointwiseNode[] =>
    [...others, ...some].sort((a, b) => a.place - b.place).map(({ node }) => node);
  const inputsWith = (some: Readonly<typeof locals>): Input[] => [
    source,
    ...nodesWith(some).flatMap(({ step }) => step?.inputs ?? []),
  ];
  const everywhere = new Run(nodesWith([]), type.format);
  const onlyCopies = everywhere.steps.length === 0 && image.type.channels === type.channels;

  const { name, prepareCpu } = new Run(nodes);
  return tileNode(type, {
    name,
    prepareCpu,
    inputs: inputsWith(locals),
    inputsFor: (region) => inputsWith(locals.filter(({ changes }) => overlap(changes, region))),
    changes: onlyCopies ? cellsOf(wholeOf(type), locals).map(({ region }) => region) : undefined,
    cost: locals.reduce(
      (total, { node, changes }) => total + ((node.step?.cost ?? 0) * areaOf(changes)) / areaOf(type),
      costOfRun(everywhere, image.type, type),
    ),
    gpu(pass) {
      const { result } = pass;
      // A few layers cost a card little more than the copy does, and one shader serves them wherever they move.
      const areFew = cutForShaders(nodes).length === 1;
      runOnGpu(pass, pass.image(source), result.region, areFew ? nodes : nodesWith([]));
      for (const { region, steps } of areFew ? [] : cellsOf(result.region, locals)) {
        runOnGpu(pass, pass.image(source), region, nodesWith(steps));
      }
    },
    cpu(tile) {
      const views = { result: tile.result, source: tile.view(source) };
      // A shortcut for bytes may round otherwise than spans do, which would make the cells show.
      if (everywhere.steps.length === 0) runOnCpu(everywhere, image.type, type, views, tile);
      else runInSpans(everywhere, tile.region, views, tile);
      for (const { region, steps } of cellsOf(tile.region, locals)) {
        runInSpans(new Run(nodesWith(steps), type.format), region, views, tile);
      }
    },
  });
}

/** A run too big for one shader is cut, with floats between its parts. */
function runOnGpu(pass: GpuPass, first: DeviceImage, region: Region, nodes: readonly PointwiseNode[]): void {
  const parts = cutForShaders(nodes);
  const cell = { cellOrigin: [region.x, region.y], cellSize: [region.width, region.height] };
  let source = first;
  for (const part of parts) {
    const result =
      part === parts.at(-1) ? pass.result : new DeviceImage('a cell', region, { format: 'f32', channels: 4 });
    const { wgsl, userModules, bindings } = new Run(part, result.layout.format);
    const shader = { label: 'pointwise cell', modules: [cellWgsl, wgsl], workgroup: IMAGE_TILE, userModules };
    pass.dispatch(shader, threadPerQuad(region), { ...bindings, ...cell, source, result });
    source = result;
  }
}
