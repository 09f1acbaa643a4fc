import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { reasonOf } from '../../core/errors.js';
import { integer, parseParameter } from '../../core/parameters.js';
import { readWholeFile } from '../../node/files.js';
import { backendOption } from '../common.js';
import { numberOrText } from '../flags/values.js';
import { print, report } from '../terminal.js';

/** A browser keeps the user's steps for each port, so the same one is tried first each time. */
const USUAL_PORT = 5456;
const ANY_PORT = 0;
const PORT = integer(0, 65535);

/** This code is bundled into a folder beside that one. */
const SITE = new URL('../playground/', import.meta.url);

export function addPlay(program: Command): void {
  program
    .command('play')
    .summary('serve the playground to this machine')
    .description('Serves the playground on loopback, until it is interrupted.')
    .argument('[file]', 'a picture, a video, a recipe (.json), a pixel function (.wgsl) or a table (.cube) to open')
    .option('--port <number>', `where to listen; 0 is any free port (default: ${USUAL_PORT}, if it is free)`, (text) =>
      parseParameter('play', '--port', PORT, numberOrText(text)),
    )
    .addOption(backendOption())
    .action(play);
}

async function play(path: string | undefined, { port, backend }: { port?: number; backend: string }): Promise<void> {
  const { createPlaygroundServer, LOOPBACK } = await import('./playground-server.js');
  const file = path === undefined ? undefined : { name: basename(path), bytes: await readWholeFile(path) };
  const server = await createPlaygroundServer(fileURLToPath(SITE), file);
  const address = await listen(server, LOOPBACK, port ?? USUAL_PORT).catch((error: NodeJS.ErrnoException) => {
    if (port === undefined) return listen(server, LOOPBACK, ANY_PORT);
    const cause = error.code === 'EADDRINUSE' ? 'it is in use' : reasonOf(error);
    throw new Error(`cannot listen on port ${port}: ${cause}; choose another, or leave --port out`);
  });
  print(`http://${LOOPBACK}:${address.port}/${backend === 'auto' ? '' : `?backend=${backend}`}`);
  report('open that address in a browser; Ctrl+C stops the server');
}

async function listen(server: Server, host: string, port: number): Promise<AddressInfo> {
  await once(server.listen(port, host), 'listening');
  return server.address() as AddressInfo;
}
