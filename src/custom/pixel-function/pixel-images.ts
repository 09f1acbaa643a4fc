// The images that a pixel function reads: those that it declares as textures and, where it calls `sample`, its own.
import { BORDERS } from '../../core/abi.js';
import type { Border } from '../../core/border.js';
import {
  attributeOf,
  compact,
  type Declaration,
  declarationOf,
  isDeclaredAt,
  type ParsedSource,
  readList,
  replaced,
} from '../../wgsl/declarations.js';
import { type Edit, errorAt } from '../../wgsl/user-source.js';
import { READING_CALLS, rewriteImageCall, type Use, usesOf } from '../image-calls.js';
import { commentAbove } from './pixel-parameters.js';

export interface ImageParameter {
  readonly name: string;
  readonly doc: string;
  readonly border: Border;
  /** The start of the names of the functions that read it. */
  readonly stem: string;
  /** It is read only at the pixel's own position, so a tile needs only its own part of it. */
  readonly isAligned: boolean;
  readonly edits: readonly Edit[];
}

export function readBorder(source: ParsedSource, declaration: Declaration): Border {
  const edge = attributeOf(declaration, 'border');
  const border = edge ? BORDERS.find((name) => name === edge.args.map(compact).join()) : 'clamp';
  if (border) return border;
  throw errorAt(source, edge?.start ?? 0, `@border takes one of ${BORDERS.join(', ')}`);
}

export function readImage(
  source: ParsedSource,
  declaration: Declaration,
  pixel: Declaration,
  stem: string,
): ImageParameter {
  const { name, type, start } = declaration;
  if (compact(type) !== 'texture_2d<f32>') {
    const advice = /^sampler/.test(compact(type))
      ? 'a pixel function has no sampler: call sample(image, position)'
      : 'declare a parameter with var<uniform>, or an image as texture_2d<f32>';
    throw errorAt(source, start, advice);
  }
  const calls = declarationOf(source, 'sample') ? READING_CALLS : new Map([...READING_CALLS, ['sample', ['vec2f']]]);
  const uses = usesOf(source, name);
  return {
    name,
    doc: commentAbove(source, declaration),
    border: readBorder(source, declaration),
    stem,
    isAligned: uses.every((use) => use.tokens[use.at - 2]?.text === 'textureDimensions' || isAtOwnPosition(use, pixel)),
    edits: [replaced(declaration, ''), ...uses.flatMap((use) => rewriteImageCall(use, calls, stem))],
  };
}

function isAtOwnPosition({ source, tokens, at }: Use, pixel: Declaration): boolean {
  const position = readList(source, pixel.tokens, 2).args[1][0].text;
  const isNeverHidden = tokens.filter(({ text }, i) => text === position && isDeclaredAt(tokens, i)).length === 1;
  const call = tokens.slice(at - 2, at + 4).map(({ text }) => text);
  return (
    tokens === pixel.tokens &&
    isNeverHidden &&
    call[0] === 'textureLoad' &&
    call[4] === position &&
    /^[,)]$/.test(call[5])
  );
}
