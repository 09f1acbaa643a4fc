// What the lower layers know of users' operations. Their names have a dot, and no built-in operation or flag ever will,
// so that a later release cannot take a name that a user has.

/** The name of an operation of your own, such as `acme.glow`. */
export type CustomName = `${string}.${string}`;

/** A step that names an operation of your own. Its parameters are checked when it is applied. */
export interface CustomStep {
  op: CustomName;
  // biome-ignore lint/suspicious/noExplicitAny: with unknown, a step that `'sigma' in step` has narrowed would have no number
  [parameter: string]: any;
}

/** An operation's declaration, as this layer sees it. */
export interface OperationLike {
  readonly name: string;
  readonly summary: string;
  /** @internal */
  readonly plugin?: PluginInfo;
  apply(image: never, values: never): unknown;
}

/** Where an operation was loaded from. */
export interface PluginInfo {
  /** The real path of the module, and then of each file that it names. */
  readonly files: readonly string[];
  /** A digest of their contents. */
  readonly revision: string;
}

export function isCustomName(name: unknown): name is CustomName {
  return typeof name === 'string' && name.includes('.');
}
