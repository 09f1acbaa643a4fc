import { choice } from '../../core/parameters.js';
import type { ImageNode } from '../../graph/nodes.js';
import { withAlphaOf } from '../../kernels/arithmetic/channels/channels.js';
import { combineColors } from '../../kernels/arithmetic/combine/combine.js';
import { dilate, erode } from '../filter/rank.js';
import { defineOperation, radiusUpTo } from '../operation.js';

export const morphology = defineOperation({
  summary: 'Erodes and dilates in turn, to remove specks, close gaps, or bring out outlines and small details.',
  details:
    '`open` erodes and then dilates, and `close` dilates and then erodes; both rank alpha too. `gradient` is dilate − erode, ' +
    '`top-hat` is the image − open, and `black-hat` is close − the image; those keep alpha.',
  parameters: {
    kind: choice(['open', 'close', 'gradient', 'top-hat', 'black-hat'], 'What to work out.'),
    radius: erode.parameters.radius.default(1),
    shape: erode.parameters.shape,
    border: erode.parameters.border,
  },
  bare: 'kind',
  example: { kind: 'gradient', radius: 2, shape: 'disc' },
  radius: radiusUpTo(1000),
  onDemand: true,
  lower(image, { kind, ...window }) {
    const [eroded, dilated] = [erode, dilate].map((operation) => (it: ImageNode) => operation.lower(it, window));
    const minus = (a: ImageNode, b: ImageNode): ImageNode => withAlphaOf(combineColors(a, b, 'subtract'), image);
    if (kind === 'gradient') return minus(dilated(image), eroded(image));
    if (kind === 'open') return dilated(eroded(image));
    if (kind === 'close') return eroded(dilated(image));
    return kind === 'top-hat'
      ? combineColors(image, dilated(eroded(image)), 'subtract')
      : minus(eroded(dilated(image)), image);
  },
});
