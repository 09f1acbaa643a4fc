import CRC32 from 'crc-32';
import { clear, createStore, delMany, get, set, type UseStore, update } from 'idb-keyval';

const MOST_BYTES = 100_000_000;
const CHUNK_BYTES = 2 ** 24;
/** The key of the list of fingerprints, the latest first. */
const ORDER = 'order';

/** Tells files apart by their content. Web Crypto would not do, since a page without HTTPS has none. */
export async function fingerprintOf(file: Blob): Promise<string> {
  let checksum = 0;
  for (let start = 0; start < file.size; start += CHUNK_BYTES) {
    checksum = CRC32.buf(new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer()), checksum);
  }
  return `${file.size}-${checksum >>> 0}`;
}

/** The files that were opened last, in IndexedDB. One that the browser refuses or loses is asked for again. */
export class FileStore {
  readonly #store: UseStore;
  readonly #capacity: number;

  constructor(name: string, capacity: number) {
    this.#store = createStore(`kiln-${name}`, 'files');
    this.#capacity = capacity;
  }

  async keep(fingerprint: string, file: File): Promise<void> {
    if (file.size <= MOST_BYTES) await this.#put(fingerprint, file).catch(() => {});
  }

  /** Files with the same content share an entry, so the caller gives the name. */
  async find(fingerprint: string, name: string): Promise<File | undefined> {
    try {
      const file = await get<File>(fingerprint, this.#store);
      return file && new File([file], name, { type: file.type, lastModified: file.lastModified });
    } catch {
      return undefined;
    }
  }

  forgetAll(): Promise<void> {
    return clear(this.#store);
  }

  async #put(fingerprint: string, file: File): Promise<void> {
    let dropped: string[] = [];
    const toFront = (order: string[] = []): string[] => {
      const next = [...new Set([fingerprint, ...order])];
      dropped = next.splice(this.#capacity);
      return next;
    };
    await update(ORDER, toFront, this.#store);
    await delMany(dropped, this.#store);
    if (!(await get(fingerprint, this.#store))) await set(fingerprint, file, this.#store);
  }
}
