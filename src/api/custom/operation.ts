import type { CustomName, CustomStep } from '../../operations/custom.js';
import type { ParameterDeclaration } from '../../operations/custom-parameters.js';
import type { KilnLut } from '../../operations/inputs.js';
import type { KilnImage } from '../image/image.js';

type Declarations = Readonly<Record<string, ParameterDeclaration>>;

interface ValuesByKind {
  number: number;
  integer: number;
  boolean: boolean;
  text: string;
  color: string;
  vec2: readonly [number, number];
  vec3: readonly [number, number, number];
  vec4: readonly [number, number, number, number];
  list: readonly number[];
  matrix: readonly (readonly number[])[];
  image: KilnImage;
  lut: KilnLut;
}

/** The kind of a parameter that was taken over is known only at run time, so its value may go anywhere. */
type ValueOf<Declared extends ParameterDeclaration> = Declared extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Declared['kind'] extends keyof ValuesByKind
    ? ValuesByKind[Declared['kind']]
    : CustomStep[string];

/** What `apply` is given: checked, and with the defaults filled in. */
type ValuesFor<Declared extends Declarations> = {
  -readonly [Key in keyof Declared]:
    | ValueOf<Declared[Key]>
    | (Declared[Key] extends { default: unknown }
        ? never
        : Declared[Key] extends { required: false }
          ? undefined
          : never);
};

type MayBeLeftOut = { default: unknown } | { required: boolean };
type Given<Declared extends ParameterDeclaration> =
  ValueOf<Declared> | (Declared['kind'] extends 'image' | 'lut' ? string : never);

/** What a step holds. An image or a table may be the name of an input. */
type ParametersFor<Declared extends Declarations> = {
  [Key in keyof Declared as Declared[Key] extends MayBeLeftOut ? never : Key]: Given<Declared[Key]>;
} & { [Key in keyof Declared]?: Given<Declared[Key]> };

/** All there is to say about an operation of your own. Its step, flag and help are made from this. */
export interface OperationDeclaration<Declared extends Declarations = Declarations> {
  /** A prefix of yours, a dot and a name, as in `acme.softGlow`. No built-in name has a dot. */
  readonly name: CustomName;
  readonly summary: string;
  /** Whatever the summary leaves out, for `kiln ops NAME`. */
  readonly details?: string;
  readonly parameters?: Declared;
  /** The parameter that a flag may give without its name. */
  readonly bare?: NoInfer<keyof Declared & string>;
  /** Chains steps on `image`. It may be called more than once for a picture, and must not ask for a result. */
  apply(image: KilnImage, values: ValuesFor<Declared>): KilnImage;
}

/** An operation of your own. It belongs to no engine, and may be given to any number of them. */
export interface CustomOperation<Declared extends Declarations = Declarations> extends OperationDeclaration<Declared> {
  /** `{ op: name, ...parameters }`, with the parameters' types checked. */
  step(
    ...parameters: Record<never, never> extends ParametersFor<Declared>
      ? [parameters?: ParametersFor<Declared>]
      : [parameters: ParametersFor<Declared>]
  ): CustomStep;
}

/** Declares an operation for `createEngine({ operations })`, which checks it, or for a plugin to export. */
export function customOperation<const Declared extends Declarations = Record<never, never>>(
  declaration: OperationDeclaration<Declared>,
): CustomOperation<Declared> {
  return { ...declaration, step: (parameters?: object) => ({ ...parameters, op: declaration.name }) };
}
