// Joins modules into a shader. They declare their buffers with no `@group` or `@binding`, and the host binds them by
// name. Their uniforms become members of one struct, so a dispatch takes one slice of the ring however many there are.

import { asKilnError } from '../core/errors.js';
import { newId } from '../core/ids.js';
import { LruCache } from '../core/lru-cache.js';
import { codeOf, type Declaration, DIRECTIVES, inserted, isResource, parseSource, replaced } from './declarations.js';
import { layoutOf, structOf } from './layout.js';
import { type Constants, codeOfModules, keyOfConstants, loadAll } from './module.js';
import { renamings } from './names.js';
import { type LinkedShader, type Shader, type ShaderBinding, type ShaderSpec, UNIFORMS } from './shader.js';
import { specialize } from './specialize.js';
import { applyEdits } from './user-source.js';

/** What WGSL asks of a struct or an array in a uniform. Numbers and vectors are packed, so one load fetches several. */
const COMPOSITE_ALIGN = 16;

const variants = new LruCache<string, Shader>(512);

/** `context` has the constants that follow from what is bound. It is asked for only if `contextKey` is new to the spec. */
export function link(spec: ShaderSpec, contextKey: string, context: () => Constants): Shader {
  const { label, modules, workgroup: [x, y] = [1, 1], constants, userModules, drawsTo } = spec;
  let key = `${x} ${y} ${drawsTo} ${contextKey}${keyOfConstants(constants)}`;
  for (const module of modules) key += ` ${module.key}`;
  const shader = variants.getOrCreate(key, () =>
    variantOf({ label, key, workgroupSize: [x, y, 1], drawsTo }, spec, {
      ...{ WORKGROUP_X: x, WORKGROUP_Y: y },
      ...context(),
      ...constants,
    }),
  );
  // Two users' functions may have the same code, and differ in the name that errors give them.
  return userModules?.length || label !== shader.label ? { ...shader, label, userModules } : shader;
}

function variantOf(
  head: Pick<Shader, 'label' | 'key' | 'workgroupSize' | 'drawsTo'>,
  { modules, userModules }: ShaderSpec,
  constants: Constants,
): Shader {
  const fail = (error: unknown) => Promise.reject(asKilnError(error, 'read-failed', 'cannot load a shader'));
  const dropsBranches = !userModules?.length;
  const join = (): LinkedShader => {
    const { code, ...bound } = bindResources(head.label, codeOfModules(modules, constants));
    return { ...bound, entryPoint: 'main', code: (unrolls) => specialize(code, { unrolls, dropsBranches }) };
  };
  let linked: LinkedShader | undefined;
  return { ...head, id: newId(), load: () => loadAll(modules)?.catch(fail), linked: () => (linked ??= join()) };
}

function bindResources(label: string, text: string): Pick<LinkedShader, 'bindings' | 'uniforms'> & { code: string } {
  const source = parseSource({ name: label, text });
  const directives = source.declarations.filter(({ keyword }) => DIRECTIVES.includes(keyword));
  const resources = source.declarations.filter(isResource);
  const uniforms = resources.filter((it) => bindingTypeOf(it) === 'uniform');
  const others = resources.filter((it) => !uniforms.includes(it));
  const bindings = others.map((it, binding) => ({ name: it.name, binding, type: bindingTypeOf(it) }));
  const attributes = (binding: number): string => `@group(0) @binding(${binding}) `;
  const gathered = new Map(uniforms.map(({ name }) => [name, `${UNIFORMS}.${name}`]));
  const body = applyEdits(source.code, [
    ...[...directives, ...uniforms].map((it) => replaced(it, '')),
    ...others.map(({ start }, binding) => inserted(start, attributes(binding))),
    ...source.declarations.flatMap(({ keyword, tokens }) => (keyword === 'fn' ? renamings(tokens, gathered) : [])),
  ]);
  // Directives must come first.
  const code = [...new Set(directives.map(({ tokens }) => codeOf(source, tokens))), body].join('\n');
  if (uniforms.length === 0) return { code, bindings };

  const layouts = uniforms
    .map(({ name, type }) => {
      const layout = layoutOf(source, type);
      return { name, type, layout, isComposite: layout.kind === 'struct' || layout.name.startsWith('array') };
    })
    .sort((a, b) => Number(a.isComposite) - Number(b.isComposite))
    .map((it) => ({ ...it, align: it.isComposite ? COMPOSITE_ALIGN : it.layout.align }));
  const members = layouts.map(({ name, type, align }) => `@align(${align}) ${name}: ${codeOf(source, type)}`);
  return {
    code: `${code}\nstruct Uniforms { ${members.join(', ')} }\n${attributes(others.length)}var<uniform> ${UNIFORMS}: Uniforms;`,
    bindings: [...bindings, { name: UNIFORMS, binding: others.length, type: 'uniform' }],
    uniforms: structOf('Uniforms', layouts),
  };
}

function bindingTypeOf({ template }: Declaration): ShaderBinding['type'] {
  if (template[0]?.text === 'storage') return template[2]?.text === 'read_write' ? 'storage' : 'read-only-storage';
  return template.length > 0 ? 'uniform' : 'texture';
}
