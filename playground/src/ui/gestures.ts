interface Gestures {
  beginGesture(): void;
  endGesture(): void;
}

/**
 * Makes one gesture of all that happens while a pointer is down in `area`, or while a colour picker in it is open. That
 * covers every slider, curve and handle, so none of them needs to know about undo.
 */
export function watchGestures(area: HTMLElement, gestures: Gestures): void {
  const press = ({ target, isPrimary, button }: PointerEvent): void => {
    // A list or a menu that opens keeps the pointer's release to itself.
    if (!isPrimary || button !== 0 || target instanceof HTMLSelectElement) return;
    // A box that is being typed in reports when it loses the focus, and that is a change of its own.
    const typedIn = area.querySelector<HTMLElement>(':focus:is([type=text], [type=number], textarea)');
    if (typedIn && typedIn !== target) typedIn.blur();
    gestures.endGesture();
    gestures.beginGesture();
  };
  const release = ({ isPrimary }: PointerEvent): void => void (isPrimary && gestures.endGesture());
  const isPicker = ({ target }: Event): boolean => (target as Element).matches('[type=color]');
  area.addEventListener('pointerdown', press, { capture: true });
  addEventListener('pointerup', release);
  addEventListener('pointercancel', release);
  area.addEventListener('input', (event) => isPicker(event) && gestures.beginGesture(), { capture: true });
  for (const type of ['change', 'focusout'])
    area.addEventListener(type, (event) => isPicker(event) && gestures.endGesture());
}
