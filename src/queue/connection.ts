import { isIP } from 'node:net';
import type { Redis } from 'ioredis';
import { ignore } from '../core/async/promises.js';
import { KilnError, reasonOf } from '../core/errors.js';

export const QUEUE_NAME = 'kiln';

/** Keeps the password out of the list of processes. */
const PASSWORD_VARIABLE = 'KILN_REDIS_PASSWORD';
const CONNECT_MS = 10_000;
const LONGEST_PAUSE_MS = 2000;

export interface RedisAddress {
  /** The URL with no user or password: all of it that is ever shown. */
  readonly shown: string;
  readonly options: {
    readonly host: string;
    readonly port: number;
    readonly db: number;
    readonly username?: string;
    readonly password?: string;
    readonly tls?: object;
  };
}

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
}

export function parseAddress(text: string): RedisAddress {
  try {
    const { protocol, hostname, host, port, pathname, username, password, search, hash } = new URL(text);
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname) || search || hash) throw new Error();
    const name = hostname.replace(/^\[|\]$/g, '');
    // Hosted services route by the server's name, which TLS forbids to be an address.
    const tls = isIP(name) ? {} : { servername: name };
    const options = {
      host: name,
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || process.env[PASSWORD_VARIABLE] || undefined,
      tls: protocol === 'rediss:' ? tls : undefined,
    };
    return { shown: `${protocol}//${host}${pathname}`, options };
  } catch {
    // What came is not shown, since there is no telling which part of it is the password.
    const form = '[user][:password@]host[:port][/database] after redis:// or rediss://';
    throw new KilnError('invalid-parameter', `the queue's URL must be ${form}; write / ? # % in a password as %XX`);
  }
}

/** Fails at once where Redis cannot be reached. Once it has been, an outage is reported and waited out. */
export async function connect({ shown, options }: RedisAddress, warn: (message: string) => void): Promise<Connection> {
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((error: unknown) => {
    const advice = 'a queue needs the optional packages bullmq and ioredis; run "npm install bullmq ioredis"';
    throw new KilnError('queue-failed', advice, { cause: error });
  });
  let state: 'new' | 'up' | 'down' = 'new';
  const redis = new Redis({
    ...options,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => (state === 'new' ? null : Math.min(100 * tries, LONGEST_PAUSE_MS)),
  });
  redis.on('error', ignore);
  try {
    await new Promise((resolve, reject) => {
      redis.once('ready', resolve).once('error', reject);
      redis.once('end', () => reject(new Error('it closed the connection')));
      setTimeout(() => reject(new Error('it does not answer')), CONNECT_MS).unref();
    });
  } catch (error) {
    redis.disconnect();
    // The error is not kept as the cause: it holds the command that failed, with the password.
    throw new KilnError('queue-failed', `cannot use the Redis at ${shown}: ${describeFault(error, options)}`);
  }
  state = 'up';
  redis.on('reconnecting', () => {
    if (state === 'up') warn(`lost the connection to ${shown}; trying again`);
    state = 'down';
  });
  redis.on('ready', () => {
    warn(`connected to ${shown} again`);
    state = 'up';
  });
  return { bullmq, redis };
}

/** During an outage every call waits for Redis to come back. This resolves when a stop would be kept waiting so. */
export async function stoppedInOutage(redis: Redis, signal: AbortSignal | undefined): Promise<void> {
  if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener('abort', resolve));
  if (redis.status === 'ready') await new Promise((resolve) => redis.once('reconnecting', resolve));
}

/** A server may quote a command that it does not know, with its arguments. */
export function describeFault(error: unknown, { password }: RedisAddress['options']): string {
  const reason = reasonOf(error) || String((error as NodeJS.ErrnoException).code);
  return password ? reason.replaceAll(password, '…') : reason;
}
