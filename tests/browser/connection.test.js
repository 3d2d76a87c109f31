import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, createLobby, inView, logIn, newPage, player, say, see } from './support/browser.js';
import { startRelay, startServer, textClient } from './support/server.js';

// Chromium itself logs each attempt that the network refuses.
const OFFLINE = { expected: /^WebSocket connection to .* failed|^Failed to load resource/ };

test('after the network comes back, so do the lobby and the chat that was missed', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const anna = await player(t, relay.url, 'Anna', OFFLINE);
  await createLobby(anna);
  const ben = await textClient(t, server, 'Ben');
  ben.send('JOINL$1\nCHATL$before');
  await see(anna, '.line', 'before');

  relay.cut();
  await anna.getByText('No connection to the server.').waitFor();
  await say(anna, 'after');
  await see(anna, '#toast p', 'Not sent');
  ben.send('CHATL$meanwhile');
  await ben.next(/Ben: meanwhile$/);

  relay.restore();
  await see(anna, '#status', 'Connected');
  await button(anna, 'Send').click();
  await see(anna, '.line', 'after');
  assert.deepEqual(await anna.locator('.line .text').allTextContents(), ['before', 'meanwhile', 'after']);
});

test('after a restart of the server, the page asks to board again', async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const anna = await player(t, relay.url, 'Anna', OFFLINE);
  await createLobby(anna);

  relay.target = await startServer(t);
  await server.stop();
  await see(anna, '#farewell', 'no longer holds your place');
  await button(anna, 'Board').click();
  await inView(anna, 'platform');
  await button(anna, 'Your name: Anna').waitFor();
});

test('a duplicated tab takes the seat, and the first tab can board as somebody else', async (t) => {
  const server = await startServer(t);
  const first = await player(t, server.url, 'Anna');
  await createLobby(first);

  // A window that a page opens gets a copy of its sessionStorage, as a duplicated tab does.
  const [second] = await Promise.all([
    first.waitForEvent('popup'),
    first.evaluate(() => void open(location.href)),
  ]);
  await inView(second, 'lobby');
  await see(first, '#farewell', 'another tab');
  await see(first, '#status', 'Not connected');

  await logIn(first, 'Ben');
  await see(first, '#lobbies li', 'Anna');
});

test('leaving the server frees the name and clears the chat', async (t) => {
  const anna = await player(t, (await startServer(t)).url, 'Anna');
  await say(anna, 'a secret');
  await see(anna, '.line', 'a secret');
  await button(anna, 'Your name: Anna').click();
  await button(anna, 'Leave the server').click();
  await inView(anna, 'welcome');

  await logIn(anna, 'Anna');
  await button(anna, 'Your name: Anna').waitFor();
  assert.equal(await anna.locator('.line').count(), 0);
});

test("the teacher's announcement stays until dismissed, and a kick ends the visit", async (t) => {
  // The teacher's console needs a terminal, so its two messages are slipped into the connection.
  const page = await newPage(t);
  let push;
  await page.routeWebSocket(/./, (socket) => {
    socket.connectToServer();
    push = (cmd, data) => socket.send(JSON.stringify({ cmd, data, cmdType: 1 }));
  });
  await page.goto((await startServer(t)).url);
  await logIn(page, 'Anna');

  push('notice', { topic: 'teacher', text: 'Teacher: five more minutes' });
  await see(page, '[role=alert] #announcement', 'five more minutes');
  await button(page, 'Dismiss').click();
  await page.locator('#announcement').waitFor({ state: 'hidden' });

  push('bye', { reason: 'kicked' });
  await see(page, '#farewell', 'The teacher has taken you off');
  await see(page, '#status', 'Not connected');
});
