// What is in the snapshot is promised to keep working. A change may add to it, and never take from it.

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runKiln } from '../support/cli.js';

const { exports: entries } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

function declarationsIn(path) {
  return readFileSync(path, 'utf8').replace(/\/\*[\s\S]*?\*\//g, '');
}

/** The names of a class's or an interface's members. */
function membersOf(name, path) {
  const declaration = new RegExp(`^export (?:declare )?(?:class|interface) ${name}\\b.*{\\n([^]*?)^}`, 'gm');
  const bodies = Array.from(declarationsIn(path).matchAll(declaration), ([, body]) => body).join('');
  const members = bodies.matchAll(/^ {4}(?:readonly |get |set )?(\w+\??)[(:<]/gm);
  return [...new Set(Array.from(members, ([, member]) => member))].sort();
}

/** A line for each export of a declaration file. */
function exportsOf(path) {
  const text = declarationsIn(path);
  const describe = (name, home) => [name, membersOf(name, home).join(' ')].filter(Boolean).join(': ');
  const own = Array.from(
    text.matchAll(/^export (?:declare )?(?:function|class|interface|type|const) (\w+)/gm),
    ([, name]) => describe(name, path),
  );
  const passedOn = Array.from(text.matchAll(/^export (?:type )?(?:\*|{(.*)}) from '(.*)\.js'/gm), ([, list, from]) => {
    const home = join(dirname(path), `${from}.d.ts`);
    return list?.match(/\w+(?=\s*(?:,|$))/g).map((name) => describe(name, home)) ?? exportsOf(home);
  });
  return [...own, ...passedOn.flat()].sort();
}

function section(title, lines) {
  return [title, ...lines.map((line) => `  ${line}`)].join('\n');
}

test('the exports, the operations and the flags are those of the snapshot', async () => {
  const modules = Object.entries(entries).filter(([, { types }]) => types);
  const operations = JSON.parse(runKiln(['ops', '--json']).stdout).map(({ name, parameters, bare }) => {
    const keys = Object.entries(parameters).map(([key, info]) => {
      const choices = info.choices ? `(${info.choices.join('|')})` : '';
      return `${key === bare ? '*' : ''}${key}${choices}${info.default === undefined ? '' : `=${JSON.stringify(info.default)}`}`;
    });
    return [name, ...keys].join(' ');
  });
  const commands = runKiln(['--help'])
    .stdout.split('Commands:')[1]
    .match(/(?<=^ {2})(?!help)[a-z]+/gm);
  const flagsOf = (command) =>
    runKiln(['help', command])
      .stdout.match(/(?<=^ {2})(?:-\w, )?--[\w-]+/gm)
      .sort();
  const codes = declarationsIn(join(ROOT, 'dist/types/core/errors.d.ts'))
    .match(/KilnErrorCode =(.*);/)[1]
    .match(/[a-z-]+/g);
  const sections = [
    ...modules.map(([name, { types }]) => section(name.replace('.', 'kiln-gpu'), exportsOf(join(ROOT, types)))),
    section('error codes', codes.sort()),
    section('operations', operations),
    ...commands.sort().map((command) => section(`kiln ${command}`, flagsOf(command))),
  ];
  await expect(`${sections.join('\n\n')}\n`).toMatchFileSnapshot('surface.txt');
});
