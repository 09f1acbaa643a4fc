import { expect, test } from 'vitest';
import { LruCache } from '../../src/core/lru-cache.ts';

test('the least recently used entry makes way, and a peek is no use', () => {
  const evicted = [];
  const cache = new LruCache(3, (value, key) => evicted.push(`${key}=${value}`));
  for (const key of 'abc') cache.set(key, key.toUpperCase());
  cache.get('a');
  cache.peek('b');
  expect(cache.getOrCreate('c', () => 'other')).toBe('C');
  expect(cache.getOrCreate('d', () => 'D')).toBe('D');
  cache.delete('c');
  expect([cache.evictOldest(), cache.evictOldest(), cache.evictOldest()]).toEqual([true, true, false]);
  expect(evicted).toEqual(['b=B', 'a=A', 'd=D']);
});
