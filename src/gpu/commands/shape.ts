// A recording's shape is all of it but its values: which shaders run, and how buffers of which sizes join them. Two
// recordings of one shape differ only in pixels, uniforms, tables and the sizes of dispatches, so they share a schedule.
import { DeviceBuffer, ForeignBuffer, type Resource, Table } from '../../graph/gpu-pass.js';
import type { Recording } from './recording.js';

export interface Shape {
  readonly key: string;
  /** Each buffer's number, by which a schedule knows it. They count up from 0, the inputs first. */
  readonly numbers: ReadonlyMap<DeviceBuffer, number>;
  /** The caller's own buffers and textures, in the order of their uses. */
  readonly foreign: readonly (GPUBuffer | GPUTexture)[];
}

export function shapeOf({ inputs, ownsInputs, passes, results }: Recording): Shape {
  const numbers = new Map<DeviceBuffer, number>();
  const foreign: (GPUBuffer | GPUTexture)[] = [];
  let key = '';

  function add(resource: Resource): void {
    if (resource instanceof Table) key += ` t${resource.data.byteLength}`;
    else if (resource instanceof ForeignBuffer) {
      key += ` f${resource.byteLength}`;
      foreign.push(resource.buffer);
    } else if (resource instanceof DeviceBuffer) {
      const number = numbers.get(resource);
      if (number === undefined) numbers.set(resource, numbers.size);
      key += number === undefined ? ` n${resource.byteLength}` : ` ${number}`;
    } else {
      key += ' x';
      foreign.push(resource.texture);
    }
  }

  function addAll(mark: string, buffers: readonly DeviceBuffer[]): void {
    key += mark;
    for (const buffer of buffers) add(buffer);
  }

  addAll(ownsInputs ? 'own' : '', inputs);
  for (const pass of passes) {
    addAll('<', pass.inputs);
    addAll('>', pass.outputs);
    for (const command of pass.commands) {
      if (command.kind === 'clear') addAll('~', [command.buffer]);
      else if (command.kind === 'copy') addAll(`=${command.byteLength}`, [command.from, command.to]);
      else {
        addAll(`#${command.shader.id}`, command.workgroups instanceof DeviceBuffer ? [command.workgroups] : []);
        for (const name in command.resources) {
          key += `,${name}`;
          add(command.resources[name]);
        }
      }
    }
  }
  addAll('!', results);
  return { key, numbers, foreign };
}
