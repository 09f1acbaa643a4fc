import { type Abortable, signalParameter } from '../../core/async/abort.js';
import { parseOptions } from '../../core/parameters.js';
import { KilnLut } from '../../operations/inputs.js';
import type { Session } from '../../runtime/session.js';
import { type FileSource, loadFile } from './opening.js';

export async function openLut(session: Session, source: FileSource, options?: Abortable): Promise<KilnLut> {
  session.assertOpen('openLut');
  const { signal } = parseOptions('openLut', { signal: signalParameter }, options);
  const { decodeCube } = await import('../../formats/cube.js');
  return session.admit(async () => {
    const { bytes, name } = await loadFile(session, 'openLut', source, signal);
    return new KilnLut(decodeCube(bytes, name));
  }, signal);
}
