// A map for the CPU. It loads with the compiler.
import type { Routine } from '../../compiler/check/tree.js';
import { type CompiledFunction, check, compile } from '../../compiler/compile.js';
import { ARGUMENTS } from '../../compiler/lower/frame.js';
import { Lowering } from '../../compiler/lower/lowering.js';
import type { MapProgram } from './map-pass.js';

/** It is passed a chunk of each array. */
export function compileMap({ formulas, arrays, wgsl }: MapProgram): Promise<CompiledFunction> {
  return compile('map', wgsl, arrays.length, (frame) => {
    // Each is checked alone first, so that a mistake is shown in its own text.
    for (const { module } of formulas) check(module);
    const { globals, routines } = check({ name: 'map', text: wgsl, edits: [] });
    const lowering = new Lowering(frame);
    for (const { named } of globals) lowering.bind(named, frame.input(named.name, named.type));
    const index = frame.argument(ARGUMENTS.start).add(frame.item).as('u32');
    const elements = arrays.map(({ type }, i) => [frame.loadItem(type, ARGUMENTS.more + i)]);
    frame.storeItem(lowering.call(routines.get('mapped') as Routine, [[index], ...elements])[0]);
  });
}
