import { type Point, plus } from './figure.js';

const MIDDLE_BUTTON = 1;

/** The pointers' middle has gone by `travel`, to `centre`, and their distance has grown by `growth`. */
export type Motion = (travel: Point, centre: Point, growth: number) => void;

/**
 * Follows one pointer that drags `target`, or two that pinch it, in client coordinates. A second finger takes the first
 * from any child that it was dragging, and the middle button pans from anywhere.
 */
export function onPanAndPinch(target: HTMLElement, move: Motion): void {
  const pointers = new Map<number, Point>();
  const press = (event: PointerEvent): void => {
    if (event.isPrimary) pointers.clear();
    if (event.button > MIDDLE_BUTTON || pointers.size === 2) return;
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    if (event.button === MIDDLE_BUTTON) event.preventDefault();
    // A child that wants the first pointer captures it after this.
    for (const id of pointers.keys()) target.setPointerCapture(id);
  };
  const follow = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    if (!pointers.has(pointerId)) return;
    const before = spreadOf([...pointers.values()]);
    pointers.set(pointerId, [clientX, clientY]);
    const { centre, distance } = spreadOf([...pointers.values()]);
    const growth = distance && before.distance ? distance / before.distance : 1;
    if (target.hasPointerCapture(pointerId)) move(plus(centre, before.centre, -1), centre, growth);
  };
  const release = ({ pointerId }: PointerEvent): void => void pointers.delete(pointerId);
  target.addEventListener('pointerdown', press, { capture: true });
  target.addEventListener('pointermove', follow);
  target.addEventListener('pointerup', release);
  target.addEventListener('pointercancel', release);
}

function spreadOf([one, other = one]: Point[]): { centre: Point; distance: number } {
  const between = plus(other, one, -1);
  return { centre: plus(one, between, 0.5), distance: Math.hypot(...between) };
}
