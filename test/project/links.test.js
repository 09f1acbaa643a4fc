import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';

const DOCS = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));

function linksIn(page) {
  const found = readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\((?!https?:|#)([^)#\s]+)/g);
  return Array.from(found, ([, target]) => join(dirname(page), target));
}

test("the manual's links lead somewhere, and the README lists every page", () => {
  const pages = DOCS.map((name) => join('docs', name));
  const links = ['README.md', 'CONTRIBUTING.md', ...pages].flatMap(linksIn);
  expect(links.filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
  expect(linksIn('README.md')).toEqual(expect.arrayContaining(pages));
});
