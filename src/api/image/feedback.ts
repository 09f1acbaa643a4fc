import type { ColorSpace } from '../../core/color-spaces.js';
import { invalidParameter } from '../../core/parameters.js';
import { currentFrameState } from '../../graph/frame-state.js';
import { type ImageNode, withChannels } from '../../graph/nodes.js';
import { convertFormat } from '../../kernels/color/convert.js';
import { convertColors } from '../../kernels/color/space/transform-light.js';
import { checkSameEngine, isImage } from '../../operations/inputs.js';
import type { KilnImage } from './image.js';

export function nodeOfFeedback(image: KilnImage, step: (previous: KilnImage) => KilnImage): ImageNode {
  const { node, session, width, height } = image;
  if (typeof step !== 'function') throw invalidParameter('feedback', 'the step', 'a function', step);
  function next(previous: ImageNode = node): ImageNode {
    const result = step(image.derive(previous));
    if (!isImage(result)) throw invalidParameter('feedback', "the step's result", 'an image', result);
    checkSameEngine('feedback', "the step's result", result, session);
    const [wanted, got] = [`${width}×${height}`, `${result.width}×${result.height}`];
    if (got !== wanted) throw invalidParameter('feedback', "the size of the step's result", wanted, got);
    const inSpace = convertColors(result.node, node.type.colorSpace as ColorSpace);
    return withChannels(convertFormat(inSpace, node.type.format), 4);
  }
  return currentFrameState()?.carry('feedback', node, withChannels(node, 4), next) ?? next();
}
