import { definePointwise } from '../../../kernel-kit/define-pointwise.js';
import vibranceWgsl from './vibrance.wgsl';

/** Saturates each colour by `amount` times the room that it has left. */
export const applyVibrance = definePointwise<{ amount: number }>({
  name: 'vibrance',
  wgsl: vibranceWgsl,
  keepsAlpha: true,
  keepsGray: true,
  byColorAlone: true,
});
