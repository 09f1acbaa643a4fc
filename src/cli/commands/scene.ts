import { type Command, Option } from 'commander';
import type { KilnEngine } from '../../api/engine.js';
import { ignore } from '../../core/async/promises.js';
import { forEachConcurrently } from '../../core/async/semaphore.js';
import { KilnError, reasonOf, show } from '../../core/errors.js';
import { integer, number, type Parameter, parseParameter } from '../../core/parameters.js';
import type { Size } from '../../core/region.js';
import { parseObj } from '../../formats/obj.js';
import { PARTICLE_LAYOUTS, type ParticleLayout } from '../../kernels/scene/particles/layout.js';
import { readWholeFile } from '../../node/files.js';
import { realpath } from '../../node/fs.js';
import { ENGINE_OPTIONS, type EngineOptions } from '../../runtime/options.js';
import { DefaultScene, type SceneFrame } from '../../scene/default-scene.js';
import { SIGMA_RANGE } from '../../scene/glow.js';
import { createMesh, type Mesh } from '../../scene/mesh.js';
import { LONGEST_SIDE } from '../../scene/parameters.js';
import { backendOption } from '../common.js';
import { addInspectionOptions, type InspectionOptions, withInspectedEngine } from '../flags/inspection.js';
import { choiceOption, numberOrText } from '../flags/values.js';
import { metricsOf, readRun, type SceneRun, writeRun } from '../io/scene-files.js';
import { compareRuns, describeTimings } from '../reports/scene-report.js';
import { ExitCode, print, printable, report, table, UsageError } from '../terminal.js';

interface SceneOptions extends InspectionOptions {
  backend: EngineOptions['backend'];
  output?: string;
  size: Size;
  particles: number;
  glow?: number;
  layout: ParticleLayout;
  frames: number;
  framesInFlight: number;
  mesh?: string;
  texture?: string;
  check?: string;
  tolerance: number;
}

const DEFAULT_FOLDER = 'kiln-scene';

const HELP = `
Pin the outputs, change a kernel, then see that only the timings moved:

  kiln scene --frames 50 -o before
  kiln scene --frames 50 --check before`;

export function addScene(program: Command): void {
  const command = program
    .command('scene')
    .summary('render and time a frame of seven passes')
    .description('Renders a mesh and particles in seven passes, and writes four pictures and their metrics.')
    .option('-o, --output <folder>', `where to write the five files (default: ${DEFAULT_FOLDER}, or none with --check)`)
    .addOption(
      new Option('--size <WxH>', 'in pixels').argParser(parseSize).default({ width: 512, height: 320 }, '512x320'),
    )
    .addOption(numberOption('--particles <count>', integer(0, 2 ** 24).default(96)))
    .addOption(numberOption('--glow <pixels>', number(...SIGMA_RANGE, "the glow's sigma (default: 1.8% of each side)")))
    .addOption(
      choiceOption('--layout <name>', 'an array of structs, or a struct of arrays', PARTICLE_LAYOUTS).default('aos'),
    )
    .addOption(numberOption('--frames <count>', integer(1, 100_000).default(1)))
    .addOption(numberOption('--frames-in-flight <count>', ENGINE_OPTIONS.framesInFlight, 'frames under way at once'))
    .option('--mesh <file>', 'an OBJ file to draw in place of the quad')
    .option('--texture <file>', 'an image to use in place of the checker')
    .option('--check <folder>', "compare with an earlier run's files, and show both timings")
    .addOption(numberOption('--tolerance <levels>', integer(0, 255).default(1)))
    .addOption(backendOption())
    .addHelpText('after', HELP)
    .action(runScene);
  addInspectionOptions(command);
}

function numberOption(flags: string, parameter: Parameter<number, number, boolean>, doc = parameter.info.doc): Option {
  const option = new Option(flags, doc).default(parameter.info.default);
  return option.argParser((text) => parseParameter('scene', option.long as string, parameter, numberOrText(text)));
}

function parseSize(text: string): Size {
  const [width, height] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  if ([width, height].every((side) => side >= 1 && side <= LONGEST_SIDE)) return { width, height };
  throw new UsageError(`--size must be like 1920x1080, with sides from 1 to ${LONGEST_SIDE}, got ${show(text)}`);
}

async function runScene(options: SceneOptions): Promise<void> {
  const { backend, framesInFlight, check, output = check === undefined ? DEFAULT_FOLDER : undefined } = options;
  if (check !== undefined && output !== undefined && (await isSameFolder(check, output))) {
    throw new UsageError(`--check and -o are both ${check}, whose earlier run would be lost; drop -o, or change it`);
  }
  await withInspectedEngine({ backend, framesInFlight, profile: true }, options, async (kiln, profiles) => {
    const earlier = check === undefined ? undefined : await readRun(kiln, check);
    const scene = new DefaultScene(kiln, {
      ...options.size,
      particles: options.particles,
      layout: options.layout,
      glow: options.glow,
      mesh: options.mesh === undefined ? undefined : await openMesh(kiln, options.mesh),
      texture: options.texture === undefined ? undefined : await kiln.open(options.texture),
    });
    const started = performance.now();
    const frame = await playFrames(scene, options);
    const elapsedMs = performance.now() - started;
    const run = {
      pictures: frame,
      metrics: metricsOf(kiln.description, frame, profiles.slice(-options.frames), elapsedMs),
    };
    if (output !== undefined) await writeRun(kiln, output, run);
    print(describeTimings(run.metrics, earlier?.metrics));
    if (output !== undefined) print(`\nwrote five files to ${printable(output)}`);
    if (earlier) checkRun(earlier, run, options);
  });
}

async function isSameFolder(first: string, second: string): Promise<boolean> {
  const [one, other] = await Promise.all([first, second].map((path) => realpath(path || '.').catch(ignore)));
  return one !== undefined && one === other;
}

async function openMesh(kiln: KilnEngine, path: string): Promise<Mesh> {
  const data = parseObj(await readWholeFile(path), path);
  try {
    return createMesh(kiln, data);
  } catch (error) {
    // It is the file that is wrong, not the command line.
    throw new KilnError('damaged-file', `${path}: ${reasonOf(error)}`, { cause: error });
  }
}

/** Gives the last frame. Each one past the first few takes over the arrays of one that has finished. */
async function playFrames(scene: DefaultScene, { frames, framesInFlight }: SceneOptions): Promise<SceneFrame> {
  const spares: SceneFrame[] = [];
  let last: Promise<SceneFrame> | undefined;
  await forEachConcurrently(Array(frames).keys(), framesInFlight, async () => {
    last = scene.nextFrame(spares.pop());
    spares.push(await last);
  });
  return last as Promise<SceneFrame>;
}

function checkRun(earlier: SceneRun, now: SceneRun, { check, tolerance }: SceneOptions): void {
  const findings = compareRuns(earlier, now, tolerance);
  print(`\n${table(findings.map(({ subject, verdict }) => [subject, verdict]))}`);
  const differing = findings.filter(({ matches }) => !matches).map(({ subject }) => subject);
  if (differing.length === 0) return;
  report(`this run differs from ${check} in ${differing.join(', ')}`);
  process.exitCode = ExitCode.failed;
}
