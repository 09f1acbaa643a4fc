import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../../scripts/lib/project.mjs';
import { ROOT } from '../support/cli.js';

const PAGES = filesUnder('docs').filter((path) => path.endsWith('.md'));
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

function linksIn(page) {
  const found = textOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g);
  return Array.from(found, ([, to, anchor]) => ({
    page,
    file: to ? posix.join(posix.dirname(page), to) : page,
    anchor,
  }));
}

/** As GitHub makes them. */
function anchorsIn(page) {
  const headings = textOf(page).match(/(?<=^#+ ).*/gm);
  return headings.map((it) =>
    it
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test("the manual's links lead to files and headings that exist", () => {
  const links = ['README.md', 'CONTRIBUTING.md', ...PAGES].flatMap(linksIn);
  const isBroken = ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsIn(file).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
});

test('the README lists every page', () => {
  expect(linksIn('README.md').map(({ file }) => file)).toEqual(expect.arrayContaining(PAGES));
});
