import { createEngine, type EngineOptions, type KilnEngine } from 'kiln-gpu';
import { showError, showNote } from './ui/messages.js';
import { Signal } from './ui/signal.js';

/** A device was lost or replaced, so whatever is on show must be drawn again. */
export const deviceChanged = new Signal();

/** Kiln checks it. */
const askedFor = (new URLSearchParams(location.search).get('backend') ?? 'auto') as EngineOptions['backend'];

/** Where the backend in the address cannot be had, it says why, and takes what there is. */
export function startEngine(): Promise<KilnEngine> {
  return start(askedFor).catch((error: unknown) => {
    showError(error);
    return start('auto');
  });
}

async function start(backend: EngineOptions['backend']): Promise<KilnEngine> {
  let watched: GPUDevice | undefined;
  const watch = (): void => {
    if (kiln.device === watched) return;
    watched = kiln.device;
    // Kiln replaces a lost device at the next request, and then warns.
    void watched?.lost.then(() => deviceChanged.emit());
    deviceChanged.emit();
  };
  const onWarning = (message: string): void => {
    showNote(message);
    watch();
  };
  const kiln = await createEngine({ backend, profile: true, onWarning });
  watch();
  return kiln;
}
