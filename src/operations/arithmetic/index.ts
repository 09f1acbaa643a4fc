export { channel, joinChannels } from './channels.js';
export { combine } from './combine.js';
export { inRange } from './in-range.js';
export { mix } from './mix.js';
