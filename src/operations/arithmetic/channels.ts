import { KilnError } from '../../core/errors.js';
import { choice } from '../../core/parameters.js';
import { CHANNEL_NAMES, replaceChannel, takeChannel } from '../../kernels/arithmetic/channels/channels.js';
import { anotherImage, checkSameSize } from '../inputs.js';
import { defineOperation } from '../operation.js';

export const channel = defineOperation({
  summary: 'Gives one channel as an opaque grey image.',
  parameters: { name: choice(CHANNEL_NAMES, 'Which one.') },
  bare: 'name',
  example: { name: 'red' },
  lower: (image, { name }) => takeChannel(image, { channel: CHANNEL_NAMES.indexOf(name) }),
});

export const joinChannels = defineOperation({
  summary: 'Takes channels from grey images of the same size.',
  details:
    'A channel that is not named stays, so `red.joinChannels({ green, blue, alpha })` undoes `channel` exactly. ' +
    'An image in colour gives its luma, and its alpha is ignored.',
  parameters: {
    red: anotherImage('The new red.').optional(),
    green: anotherImage('The new green.').optional(),
    blue: anotherImage('The new blue.').optional(),
    alpha: anotherImage('The new alpha.').optional(),
  },
  example: { red: 'spot' },
  lower(image, grays) {
    checkSameSize('joinChannels', image, grays);
    let joined = image;
    for (const [channel, name] of CHANNEL_NAMES.entries()) {
      const other = grays[name];
      if (other) joined = replaceChannel(joined, { other, channel });
    }
    if (joined !== image) return joined;
    throw new KilnError('invalid-parameter', 'joinChannels: expected an image for red, green, blue or alpha, got none');
  },
});
