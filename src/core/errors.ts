/** What went wrong, as a string that stays the same between releases. */
export type KilnErrorCode =
  | 'invalid-parameter'
  | 'unknown-operation'
  | 'invalid-operation'
  | 'operation-failed'
  | 'invalid-recipe'
  | 'invalid-pixels'
  | 'too-large'
  | 'file-not-found'
  | 'file-exists'
  | 'read-failed'
  | 'write-failed'
  | 'unsupported-format'
  | 'damaged-file'
  | 'no-page'
  | 'no-gpu'
  | 'needs-gpu'
  | 'shader-error'
  | 'gpu-failed'
  | 'device-lost'
  | 'cpu-failed'
  | 'out-of-memory'
  | 'queue-failed'
  | 'aborted'
  | 'disposed';

/** Every error that Kiln raises. Match on `code`; the message is for people. */
export class KilnError extends Error {
  override readonly name = 'KilnError';
  readonly code: KilnErrorCode;

  constructor(code: KilnErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function hasCode(error: unknown, ...codes: KilnErrorCode[]): boolean {
  return error instanceof KilnError && codes.includes(error.code);
}

/** A plugin may bring a copy of Kiln of its own, whose errors are of another class. */
export function isAnyKilnError(error: unknown): error is Error & { code: KilnErrorCode } {
  return error instanceof Error && error.name === 'KilnError';
}

/** The first line of anything thrown. */
export function reasonOf(error: unknown): string {
  const message = (error as { message?: unknown } | undefined)?.message ?? error;
  return String(message).trim().split('\n')[0];
}

/** Keeps a `KilnError` as it is, and gives any other error a code and a context. */
export function asKilnError(error: unknown, code: KilnErrorCode, context: string): KilnError {
  if (error instanceof KilnError) return error;
  if (isAnyKilnError(error)) return new KilnError(error.code, error.message, { cause: error });
  return new KilnError(code, `${context}: ${reasonOf(error)}`, { cause: error });
}

/** Runs `action`, and puts `place` (a file, a step's number) in front of any `KilnError` that it throws. */
export function locateErrors<T>(place: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof KilnError)) throw error;
    throw new KilnError(error.code, `${place}: ${error.message}`, { cause: error.cause });
  }
}

const LONGEST_SHOWN = 60;

/** A short form of a value that came from a user, for the "got …" part of a message. */
export function show(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'string') return shorten(JSON.stringify(value.slice(0, LONGEST_SHOWN)));
  if (typeof value !== 'object' || value === null) return String(value);
  if (!isData(value)) return `an instance of ${classOf(value)}`;
  // The value may hold a whole photo, so only as much is visited as can be shown.
  let text = '';
  const visit = (member: unknown): void => {
    if (typeof member !== 'object' || member === null) text += show(member);
    else if (!isData(member)) text += classOf(member);
    else {
      const isList = Array.isArray(member);
      let separator = '';
      text += isList ? '[' : '{';
      for (const key of isList ? member.keys() : Object.keys(member)) {
        if (text.length > LONGEST_SHOWN) return;
        text += isList ? separator : `${separator}${show(key)}:`;
        visit(member[key as keyof object]);
        separator = ',';
      }
      text += isList ? ']' : '}';
    }
  };
  visit(value);
  return shorten(text);
}

/** A list or a plain object. */
export function isData(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || isPlainObject(value);
}

function classOf(value: object): string {
  // Bundlers put an underscore before the name of a class that refers to itself.
  return value.constructor?.name?.replace(/^_/, '') || Object.prototype.toString.call(value).slice(8, -1);
}

function shorten(text: string): string {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]' && isRootPrototype(Object.getPrototypeOf(value));
}

// Comparing with Object.prototype would refuse objects made in another realm, such as a test runner's.
function isRootPrototype(prototype: object | null): boolean {
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
