// The things that a teacher does on the teacher's page.

import { once } from 'node:events';
import net from 'node:net';
import { button, inView, newPage } from './browser.js';

/** The board and the teacher's page keep asking, also when a test's server has stopped before they close. */
export const POLLING = { expected: /ERR_(CONNECTION_|EMPTY_RESPONSE|SOCKET_NOT_CONNECTED)|^WebSocket connection to/ };

export async function teacherLink(server) {
  server.type('teacher');
  return (await server.nextLine(/^http.*#teacher\/.*/))[0];
}

export async function teacherPage(test, server, options) {
  const page = await newPage(test, { ...POLLING, ...options });
  await page.goto(await teacherLink(server));
  await inView(page, 'teacher');
  return page;
}

export const row = (page, hasText) => page.locator('#connections li', { hasText });

/** Opens a connection's dialog, and presses these buttons one after another. */
export async function choose(page, name, ...labels) {
  await row(page, name).getByRole('button').click();
  for (const label of labels) await button(page.locator('dialog[open]').last(), label).click();
}

/** A student's program that sends these bytes and nothing else, not even a pong. */
export async function brokenClient(test, server, bytes) {
  const socket = net.connect(server.textPort, '127.0.0.1');
  test.after(() => socket.destroy());
  socket.on('error', () => socket.destroy());
  await once(socket, 'connect');
  socket.write(bytes);
  return socket;
}
