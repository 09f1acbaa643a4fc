// What the build for pages puts in the place of code that loads on demand (scripts/lib/on-demand.mjs).
import type { Abortable } from '../core/async/abort.js';
import type { ImageNode, Node } from '../graph/nodes.js';
import type { LazyModule } from '../graph/on-demand.js';
import type { ValueType } from '../graph/types.js';
import type { Operation } from '../operations/operation.js';
import type { StagedRequest } from '../runtime/session.js';

type Exports<Result> = Readonly<Record<string, (...args: unknown[]) => Result>>;

/** For the `lower` of the operation that a module exports as `name`. */
export function lowerStub(download: LazyModule<Readonly<Record<string, Operation>>>, name: string): Operation['lower'] {
  return function (this: Operation, image, values) {
    const lower = (): ImageNode => download.module[name].lower(image, values);
    if (download.want()) return lower();
    const shape = typeof this.onDemand === 'function' && this.onDemand(image.type, values);
    // Only `lower` knows which facts it keeps, so none is claimed.
    const type = { ...image.type, ...shape, channels: 4, opaque: false, gray: false } as const;
    let origin: ImageNode | undefined;
    return { kind: 'deferred', type, origin: () => (origin ??= { kind: 'pointwise', type, input: lower() }) };
  };
}

/** For a function that makes a node. Its first argument is that node's type, or another node of it. */
export function nodeStub(download: LazyModule<Exports<Node>>, name: string) {
  return (first: Node | ValueType, ...others: unknown[]): Node => {
    const make = (): Node => download.module[name](first, ...others);
    if (download.want()) return make();
    let origin: Node | undefined;
    return { kind: 'deferred', type: 'type' in first ? first.type : first, origin: () => (origin ??= make()) };
  };
}

/** For a function that prepares a request. */
export function requestStub(download: LazyModule<Exports<StagedRequest<unknown>>>, name: string) {
  return (...args: unknown[]): StagedRequest<unknown> => {
    if (download.want()) return download.module[name](...args);
    let request: StagedRequest<unknown> | undefined;
    const prepared = (): StagedRequest<unknown> => (request ??= download.module[name](...args));
    return {
      get targets() {
        return prepared().targets;
      },
      // It is needed before the options can be checked.
      signal: args.map((it) => (it as Abortable | undefined)?.signal).find((it) => it instanceof AbortSignal),
      finish: (compute) => prepared().finish(compute),
    };
  };
}

/** For a kernel's `cpu` method, which its chunk makes from the variables that it captures. */
export function methodStub(
  download: LazyModule<{ default: Exports<(...args: unknown[]) => unknown> }>,
  number: number,
  captured: () => unknown[],
) {
  download.want();
  return (...args: unknown[]): unknown => download.module.default[number](...captured())(...args);
}
