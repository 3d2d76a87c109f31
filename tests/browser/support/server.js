// The real server, a text client for it, and a relay that stands in for a bad network.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const DEADLINE_MILLIS = 20_000;

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const BINARY = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/night-train');

// A phase ends as soon as its voters have voted, and never before, however slow the machine is.
const OPTIONS = {
  '--port': 0,
  '--min-phase-seconds': 0.1,
  '--night-seconds': 300,
  '--day-seconds': 300,
};

/** Collects a stream's lines. `next` takes out the first that matches, waiting for it if need be. */
function readLines(stream) {
  const reader = createInterface({ input: stream });
  const unread = [];
  reader.on('line', (line) => unread.push(line));

  async function next(pattern) {
    const signal = AbortSignal.timeout(DEADLINE_MILLIS);
    for (;;) {
      const index = unread.findIndex((line) => pattern.test(line));
      if (index >= 0) return unread.splice(index, 1)[0].match(pattern);
      await once(reader, 'line', { signal }).catch((cause) => {
        throw new Error(`No line matched ${pattern} among:\n${unread.join('\n')}`, { cause });
      });
    }
  }
  return { reader, next };
}

export async function startServer(test, options = {}) {
  const flags = Object.entries({ ...OPTIONS, ...options }).flat().map(String);
  const child = spawn(BINARY, ['--no-history', ...flags], {
    env: { ...process.env, RUST_LOG: 'error' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  const stop = () => child.kill() && exited;
  test.after(stop);

  const banner = readLines(child.stdout);
  const portOf = async (name) => Number((await banner.next(RegExp(`^${name}.*:(\\d+)/?$`)))[1]);
  const [textPort, port] = [await portOf('text'), await portOf('web')];
  return { textPort, port, url: `http://127.0.0.1:${port}/`, stop };
}

/** Tries one seed after another, until `play` says that its game took the course that it needs. */
export async function onSomeSeed(test, play) {
  for (let seed = 1; seed <= 40; seed += 1) {
    if (await play(await startServer(test, { '--seed': seed }))) return;
  }
  throw new Error('No game took the course that this test needs.');
}

/** A player at a terminal. With `votes`, it votes for the first seat it may whenever it is asked. */
export async function textClient(test, server, name, { votes = false } = {}) {
  const socket = net.connect(server.textPort, '127.0.0.1');
  test.after(() => socket.destroy());
  const { reader, next } = readLines(socket);
  const send = (line) => socket.write(`${line}\n`);

  // The server may be stopped first as a test ends. Any earlier loss shows as a missing line.
  reader.on('error', () => socket.destroy());
  reader.on('line', (line) => {
    if (line === 'SPING') send('PINGB');
    const [code, ownSeat, train] = line.split('$');
    if (!votes || !['GVOTR', 'HVOTR'].includes(code)) return;
    const mayChoose = (label, seat) => seat !== Number(ownSeat) && !/(ghost|kicked off)\)/.test(label);
    send(`CVOTE$${ownSeat}$${train.split('||').findIndex(mayChoose)}`);
  });

  send(`LOGIN$${name}`);
  await next(/^CHNAM/);
  return { send, next };
}

/** Passes TCP on to `relay.target`, until the test takes the network away. */
export async function startRelay(test, server) {
  const sockets = new Set();
  let isUp = true;

  const listener = net.createServer((near) => {
    if (!isUp) return near.destroy();
    const far = net.connect(relay.target.port, '127.0.0.1');
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from);
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');

  const { port } = listener.address();
  const relay = {
    port,
    url: `http://127.0.0.1:${port}/`,
    target: server,
    /** Closes every connection, and refuses new ones until `restore`. */
    cut() {
      isUp = false;
      for (const socket of sockets) socket.destroy();
    },
    restore() {
      isUp = true;
    },
    /** The open connections stay open, but carry nothing more. */
    freeze() {
      for (const socket of sockets) socket.unpipe();
    },
  };
  test.after(() => {
    relay.cut();
    listener.close();
  });
  return relay;
}
