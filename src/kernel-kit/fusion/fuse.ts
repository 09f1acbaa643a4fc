import type { PixelFormat } from '../../core/pixels.js';
import { type Call, type CpuTile, SPAN_PIXELS } from '../../graph/cpu-pass.js';
import { type ImageNode, Input, type PointwiseNode, sameRegion, tileNode } from '../../graph/nodes.js';
import { FUSED_NAME_JOINT } from '../../plan/report.js';
import { defineShader } from '../../wgsl/shader.js';
import levelsWgsl from '../color/levels.wgsl';
import { imageInput, imageOutput, pixelsWgsl, threadPerQuad } from '../image/image.js';
import { IMAGE_TILE, workgroup } from '../workgroup/workgroups.js';
import pointwiseWgsl from './fused.wgsl';
import { runBindings, runCalls, runWgsl, type StepShape, shapeOf } from './run.js';

/** The default limit of 8 storage buffers, less the source and the result. */
const MOST_BUFFERS = 6;
/** Longer shaders take long to compile, and are bound by arithmetic, so fusing more gains nothing. */
const MOST_STEPS = 32;
const STEP_COST = 4;

const pointwiseShader = defineShader('pointwise', (run: { from: PixelFormat; to: PixelFormat; shape: StepShape[] }) => [
  workgroup(IMAGE_TILE),
  pixelsWgsl,
  levelsWgsl,
  imageInput('source', run.from),
  imageOutput('result', run.to),
  runWgsl(run.shape),
  pointwiseWgsl,
]);

/** One pass for a run of steps. A run too big for one shader is cut, with floats between its parts. */
export function fuseRun(input: ImageNode, run: readonly PointwiseNode[]): ImageNode {
  let image = input;
  let start = 0;
  for (let i = 1; i < run.length; i++) {
    if (fitsOneShader(run.slice(start, i + 1))) continue;
    image = pointwisePass(image, run.slice(start, i), 'f32');
    start = i;
  }
  return pointwisePass(image, run.slice(start), run[run.length - 1].type.format);
}

export function fitsOneShader(run: readonly PointwiseNode[]): boolean {
  const buffers = run.reduce((total, { step }) => total + step.wgsl.split('var<storage').length - 1, 0);
  return run.length <= MOST_STEPS && buffers <= MOST_BUFFERS;
}

function pointwisePass(image: ImageNode, run: readonly PointwiseNode[], format: PixelFormat): ImageNode {
  const { type } = run[run.length - 1];
  const source = new Input(image, sameRegion);
  const shape = shapeOf(run, format === type.format);
  const staysInBytes = image.type.format === 'u8' && format === 'u8';
  const shortcut = staysInBytes && run.length === 1 ? run[0].step.cpuBytes : undefined;
  const mapsBytes = staysInBytes && run.every(({ step }) => step.perChannel);
  return tileNode(
    { ...type, format },
    {
      name: run.map(({ step }) => step.name).join(FUSED_NAME_JOINT),
      inputs: [source, ...run.flatMap(({ step }) => step.inputs ?? [])],
      cost: run.reduce((total, { step }) => total + (step.cost ?? STEP_COST), shortcut ? 0 : STEP_COST),
      gpu(pass) {
        const userModules = run.flatMap(({ step }) => step.userModule ?? []);
        const shader = { ...pointwiseShader({ from: image.type.format, to: format, shape }), userModules };
        pass.dispatch(shader, threadPerQuad(pass.result.region), { ...runBindings(run), source, result: pass.result });
      },
      cpu(tile) {
        const call = shortcut?.(tile);
        if (call) return tile.call(call.entry, tile.output, tile.input(source), ...call.args);
        const span = tile.scratch(16 * SPAN_PIXELS);
        const calls = runCalls(run, shape, tile, span);
        if (mapsBytes) return mapBytes(tile, tile.input(source), span, calls);
        tile.callForSpans(tile.region, [
          { entry: 'loadSpan', args: [span, tile.input(source)] },
          ...calls,
          { entry: 'storeSpan', args: [span, tile.output] },
        ]);
      },
    },
  );
}

const EVERY_BYTE = { x: 0, y: 0, width: 256, height: 1 };

/** Takes each of the 256 levels through the run once, and then looks the pixels up, however costly the steps are. */
function mapBytes(tile: CpuTile, source: number, span: number, calls: readonly Call[]): void {
  tile.callForSpans(EVERY_BYTE, [{ entry: 'loadRamp', args: [span] }, ...calls]);
  tile.call('mapBytes', tile.output, source, span);
}
